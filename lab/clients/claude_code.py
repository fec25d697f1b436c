"""Claude Code."""

import json
import sys

from lab.clients.run import EXIT_STATUS, Run
from lab.mock import mcp_server
from lab.mock.model import Json, Step, ToolCall
from seatmeter.etl.runtimes.claude_code.client import CLIENT
from seatmeter.reports.advice.setting_text import merged

_STATE = "~/.claude/.claude.json"
_SWITCHED_OFF = ("DISABLE_AUTOUPDATER", "DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING")


class ClaudeCode(Run):
    record = CLIENT
    package = "@anthropic-ai/claude-code@2.1.358"
    data_folder, transcripts = "~/.claude", "projects/**/*.json*"
    prompt_sign, exit_status = "❯", f"Exit code {EXIT_STATUS}"
    like_models, reads_to_fill = ("claude-opus-4-7", "claude-opus-4-8"), 19

    def set_up(self) -> None:
        self.environment |= {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_TMPDIR": self.environment["TMPDIR"],
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            **dict.fromkeys(_SWITCHED_OFF, "1"),
        }
        state = {
            "hasCompletedOnboarding": True,
            "theme": "dark",
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(self.work): {"hasTrustDialogAccepted": True}},
        }
        self.write({_STATE: json.dumps(state), CLIENT.settings_file: "{}"})

    def paste(self, settings: str) -> None:
        self._merge(CLIENT.settings_file, json.loads(settings))

    def add_server(self) -> None:
        self._merge(_STATE, {"mcpServers": {"tracker": {"command": sys.executable, "args": [mcp_server.__file__]}}})

    def _merge(self, name: str, more: Json) -> None:
        self.write({name: json.dumps(merged([json.loads(self.path(name).read_text()), more]))})

    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        script = ["-p", prompt, *["--continue"] * resumes] if prompt else []
        return ["claude", *script, "--permission-mode=acceptEdits", "--allowedTools=Bash,Read", *self.flags]

    def shell(self, command: str) -> list[ToolCall]:
        return [ToolCall("Bash", {"command": command})]

    def read(self, name: str) -> Step:
        return [ToolCall("Read", {"file_path": str(self.path(name))})]

    def delegate(self, jobs: list[list[Step]], agent_type: str = "general-purpose") -> list[Step]:
        given = {"description": "A job", "subagent_type": agent_type, "run_in_background": False}
        return [[ToolCall("Agent", given | {"prompt": self.plan(*steps)}) for steps in jobs]]
