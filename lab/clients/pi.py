"""Pi. It needs Node 22.19 or later."""

import json

from lab.clients.run import EXIT_STATUS, Run
from lab.mock.model import Step, ToolCall
from seatmeter.etl.runtimes.pi.client import CLIENT


class Pi(Run):
    record = CLIENT
    package = "@earendil-works/pi-coding-agent@1.11.0"
    data_folder, transcripts = "~/.pi/agent", "sessions/**/*.jsonl"
    prompt_sign, exit_status = "claude-opus", f"exited with code {EXIT_STATUS}"

    def set_up(self) -> None:
        self.environment |= {"ANTHROPIC_API_KEY": "dummy", "PI_OFFLINE": "1"}
        self.write(
            {
                "~/.pi/agent/models.json": json.dumps({"providers": {"anthropic": {"baseUrl": self.url}}}),
                CLIENT.settings_file: json.dumps({"defaultProvider": "anthropic", "defaultModel": "claude-opus-4-8"}),
            }
        )

    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        return ["pi", *self.flags, *(["-p", *["--continue"] * resumes, prompt] if prompt else [])]

    def shell(self, command: str) -> list[ToolCall]:
        return [ToolCall("bash", {"command": command})]

    def read(self, name: str) -> Step:
        return [ToolCall("read", {"path": name})]
