"""Codex."""

import json
import sys

from lab.clients.run import EXIT_STATUS, Run
from lab.mock import mcp_server
from lab.mock.model import Step, ToolCall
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

    def set_up(self) -> None:
        self.environment["MOCK_KEY"] = "dummy"
        self.write({CLIENT.settings_file: _SETTINGS.format(url=self.url, work=self.work)})

    def paste(self, settings: str) -> None:
        self.write({CLIENT.settings_file: f"{settings}\n{self.path(CLIENT.settings_file).read_text()}"})

    def add_server(self) -> None:
        with self.path(CLIENT.settings_file).open("a") as file:
            print(f'[mcp_servers.tracker]\ncommand = "{sys.executable}"\nargs = ["{mcp_server.__file__}"]', file=file)

    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        if not prompt:
            return ["codex", *self.flags]
        return ["codex", "exec", *self.flags, *["resume", "--last"] * resumes, prompt]

    def shell(self, command: str) -> Step:
        """This model calls its tools from JavaScript."""
        given = json.dumps({"cmd": command, "login": False})
        return [ToolCall("exec", f"text(await tools.exec_command({given}))")]
