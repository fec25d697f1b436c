"""Sessions of Pi and opencode. Both have the same methods, and each record comes a second after the one before."""

import json
import sqlite3
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from tests.lines import MONDAY

MODEL = "claude-opus-4-8"


class _Session:
    """A call is (tool, arguments, output)."""

    def __init__(self, home, id="s1", cwd="/work/shop", at=0):
        self.home, self.id, self.cwd, self.at = Path(home), id, cwd, MONDAY + timedelta(seconds=at)

    def _tick(self):
        self.at += timedelta(seconds=1)
        return int(self.at.timestamp() * 1000)


class PiSession(_Session):
    def __init__(self, *arguments, **fields):
        super().__init__(*arguments, **fields)
        project = f"--{self.cwd[1:].replace('/', '-')}--"
        self.path = self.home / ".pi/agent/sessions" / project / f"2026-12-14T09-00-00-000Z_{self.id}.jsonl"
        self.lines = []
        self.line("session", id=self.id, cwd=self.cwd)

    def line(self, type, **fields):
        self._tick()
        self.lines.append({"type": type, "timestamp": self.at.isoformat(), **fields})
        return self

    def name(self, name):
        return self.line("session_info", name=name)

    def prompt(self, text="Go on."):
        return self.line("message", message={"role": "user", "content": [{"type": "text", "text": text}]})

    def step(self, *calls, text="Done.", read=1000, role="assistant", model=MODEL, provider="anthropic", **counts):
        made = [{"type": "toolCall", "id": f"c{n}", "name": c[0], "arguments": c[1]} for n, c in enumerate(calls)]
        content = [{"type": "thinking", "thinking": text}, {"type": "text", "text": text}, *made]
        usage = self.usage(read) | counts
        said = {"role": role, "content": content, "model": model, "provider": provider, "usage": usage}
        self.line("message", message=said | {"responseId": "same"})
        for n, (_, _, output) in enumerate(calls):
            result = {"role": "toolResult", "toolCallId": f"c{n}", "content": [{"type": "text", "text": output}]}
            self.line("message", message=result | {"details": {"results": output}})
        return self

    def usage(self, read=1000):
        return {"input": 3, "output": 100, "cacheRead": read, "cacheWrite": 50}

    def compact(self, summary="So far."):
        return self.line("model_change", modelId=MODEL).line("compaction", summary=summary, usage=self.usage())

    def content(self):
        return "".join(json.dumps(line) + "\n" for line in self.lines).encode()

    def write(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(self.content())
        return self


class OpencodeSession(_Session):
    SCHEMA = """
        pragma journal_mode = wal;
        create table if not exists session (
            id primary key, parent_id, directory, title, version, permission, time_created
        );
        create table if not exists message (id primary key, session_id, time_created, time_updated, data);
        create table if not exists part (id primary key, message_id, data);
        create table if not exists session_message (session_id, type, time_created);
        create table if not exists credential (value);
    """

    def __init__(self, *arguments, **fields):
        super().__init__(*arguments, **fields)
        self.path = self.home / ".local/share/opencode/opencode.db"
        self.title, self.started, self.messages = "", self._tick(), []

    def name(self, name):
        self.title = name
        return self

    def _message(self, parts, **data):
        now = self._tick()
        self.messages.append((now, data | {"time": {"created": now, "completed": now + 500}}, parts))
        return self

    def prompt(self, text="Go on."):
        return self._message([{"type": "text", "text": text}], role="user", summary={"title": text})

    def step(self, *calls, text="Done.", read=1000, role="assistant", model=MODEL, provider="anthropic", **counts):
        parts = [{"type": "reasoning", "text": text}, {"type": "text", "text": text}] + [
            {"type": "tool", "tool": tool, "callID": f"c{n}", "state": {"input": given, "output": output}}
            for n, (tool, given, output) in enumerate(calls)
        ]
        tokens = {"input": 3, "output": 100, "cache": {"read": read, "write": 50}} | counts
        finish = "tool-calls" if calls else "stop"
        return self._message(parts, role=role, modelID=model, providerID=provider, tokens=tokens, finish=finish)

    def compact(self, summary="So far."):
        self._message([{"type": "compaction"}], role="user").step(text=summary).messages[-1][1]["summary"] = True
        return self

    def connect(self):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        db = sqlite3.connect(self.path, isolation_level=None)
        db.executescript("pragma synchronous = off;" + self.SCHEMA)
        return db

    def write(self):
        with closing(self.connect()) as db:
            session = self.id, self.cwd, self.title, self.started
            db.execute("replace into session values (?, null, ?, ?, '1.19.5', null, ?)", session)
            for number, (at, data, parts) in enumerate(self.messages):
                id = f"{self.id}-{number:04}"
                db.execute("replace into message values (?, ?, ?, ?, ?)", (id, self.id, at, at, json.dumps(data)))
                rows = [(f"{id}-{n}", id, json.dumps(part)) for n, part in enumerate(parts)]
                db.executemany("replace into part values (?, ?, ?)", rows)
        return self


SESSIONS = [PiSession, OpencodeSession]
