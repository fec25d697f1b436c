"""Codex."""

import json

from lab.clients.run import EXIT_STATUS, Run
from lab.clients.terminal import Terminal
from lab.mock.model import ToolCall
from seatmeter.etl.runtimes.codex.client import CLIENT

_SETTINGS = """\
model = "gpt-6.2-sol"
model_provider = "mock"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

# These would wait for servers that the lab cannot reach, or compress what the mock has to read.
[features]
api_key_model_discovery = false
apps = false
daemon_auto_start = false
daemon_updates = false
enable_request_compression = false
model_catalog_lookup = false
plugins = false
remote_plugin = false
unbounded_connection_retries = false

[model_providers.mock]
name = "OpenAI"
base_url = "{url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects."{work}"]
trust_level = "trusted"
"""


class Codex(Run):
    record = CLIENT
    package = "@openai/codex@0.177.4"
    data_folder, transcripts = "~/.codex", "sessions/**/*.jsonl"
    prompt_sign, exit_status = "›", f'"exit_code":{EXIT_STATUS}'
    like_models, reads_to_fill = ("gpt-6.1-sol", "gpt-6.2-sol"), 28

    def set_up(self) -> None:
        self.environment["MOCK_KEY"] = "dummy"
        self.write({CLIENT.settings_file: _SETTINGS.format(url=self.url, work=self.work)})

    def paste(self, settings: str) -> None:
        names = tuple(f"{line.partition(' = ')[0]} = " for line in settings.splitlines())
        kept = [line for line in self.path(CLIENT.settings_file).read_text().splitlines() if not line.startswith(names)]
        self.write({CLIENT.settings_file: "\n".join([settings, *kept, ""])})

    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        if not prompt:
            return ["codex", *self.flags]
        return ["codex", "exec", *self.flags, *["resume", "--last"] * resumes, prompt]

    def shell(self, command: str) -> list[ToolCall]:
        """This model calls its tools from JavaScript."""
        given = json.dumps({"cmd": command, "login": False})
        return [ToolCall("exec", f"text(await tools.exec_command({given}))")]

    def start_afresh(self, terminal: Terminal, command: str) -> None:
        """It asks where the new thread is to work."""
        terminal.type(command)
        terminal.press("Enter")
