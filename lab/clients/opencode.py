"""opencode."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

from lab.clients.run import LAST_WORDS, Run
from lab.mock.model import Step, ToolCall
from seatmeter.etl.runtimes.opencode.client import CLIENT

_SWITCHED_OFF = ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD")
_MOVE_BACK = (
    "update session set time_created = time_created - :by where time_created < :began",
    """update message set data = json_replace(
        data,
        '$.time.created', json_extract(data, '$.time.created') - :by,
        '$.time.completed', json_extract(data, '$.time.completed') - :by
    ) where time_created < :began""",
)


class Opencode(Run):
    record = CLIENT
    package = "opencode-ai@1.19.5"
    data_folder, transcripts = "~/.local/share/opencode", "opencode.db"
    # It tells the model no exit status.
    prompt_sign, exit_status = "Ask anything", LAST_WORDS

    def set_up(self) -> None:
        self.environment |= {f"OPENCODE_DISABLE_{name}": "1" for name in _SWITCHED_OFF}
        provider = {"anthropic": {"options": {"baseURL": f"{self.url}/v1", "apiKey": "dummy"}}}
        models = dict.fromkeys(("model", "small_model"), "anthropic/claude-opus-4-8")
        self.write({CLIENT.settings_file: json.dumps(models | {"provider": provider})})

    def command(self, prompt: str | None, resumes: bool = False) -> list[str]:
        return ["opencode", *(["run", *["--continue"] * resumes, prompt] if prompt else []), *self.flags]

    def shell(self, command: str) -> list[ToolCall]:
        return [ToolCall("bash", {"command": command, "description": "A command"})]

    def read(self, name: str) -> Step:
        return [ToolCall("read", {"filePath": str(self.path(name))})]

    def subagent(self, agent_type: str, *steps: Step) -> ToolCall:
        return ToolCall("task", {"description": "A job", "subagent_type": agent_type, "prompt": self.plan(*steps)})

    def export(self, target: Path) -> None:
        target.mkdir(parents=True)
        with closing(sqlite3.connect(self.path(self.data_folder) / self.transcripts)) as db:
            db.execute("vacuum into ?", [str(target / self.transcripts)])
        with closing(sqlite3.connect(target / self.transcripts)) as db, db:
            for began, seconds in self._pauses:
                for statement in _MOVE_BACK:
                    db.execute(statement, {"began": began * 1000, "by": int(seconds * 1000)})
