"""Codex rollouts, for tests that need exact counts."""

import json
from datetime import timedelta

from tests.etl.reading import read
from tests.lines import MONDAY


def uuid7(seconds):
    stamp = f"{int((MONDAY.timestamp() + seconds) * 1000):012x}"
    return f"{stamp[:8]}-{stamp[8:]}-7000-8000-000000000000"


class Rollout:
    """A thread that starts `at` seconds after MONDAY. Each method adds lines a second apart, and returns the thread."""

    def __init__(self, at=0, **meta):
        self.at, self.id, self.lines, self.total = at, uuid7(at), [], {}
        self.name = f"rollout-2026-12-14T09-00-00-{self.id}.jsonl"
        self.line("session_meta", **{"id": self.id, "cwd": "/work/shop", "source": "cli", **meta})

    def line(self, kind, **payload):
        self.at += 1
        stamp = (MONDAY + timedelta(seconds=self.at)).isoformat()
        self.lines.append({"timestamp": stamp, "type": kind, "payload": payload})
        return self

    def event(self, type, **fields):
        return self.line("event_msg", type=type, **fields)

    def item(self, type, **fields):
        return self.line("response_item", type=type, **fields)

    def message(self, role, *texts):
        return self.item("message", role=role, content=[{"type": "input_text", "text": text} for text in texts])

    def turn(self, prompt="Fix the cart.", model="gpt-5.4", after=0):
        self.at += after
        turn_id = uuid7(self.at)
        self.event("task_started", turn_id=turn_id).line("turn_context", turn_id=turn_id, model=model, effort="high")
        return self.message("user", prompt).event("user_message", message=prompt) if prompt else self

    def call(self, name, result="ok", **arguments):
        """A call and its result. `script` is the text of an `exec` call."""
        id = f"call_{self.at}"
        if "script" in arguments:
            self.item("custom_tool_call", name=name, call_id=id, input=arguments["script"])
            return self.item("custom_tool_call_output", call_id=id, output=[{"text": result}])
        self.item("function_call", name=name, call_id=id, arguments=json.dumps(arguments))
        return self.item("function_call_output", call_id=id, output=result)

    def usage(self, prompt=10_000, read=0, output=100, limits=None):
        last = {"input_tokens": prompt, "cached_input_tokens": read, "output_tokens": output}
        self.total = {name: self.total.get(name, 0) + count for name, count in last.items()}
        info = {"last_token_usage": last, "total_token_usage": self.total}
        return self.event("token_count", info=info, rate_limits=limits)

    def answer(self, *counts, text="Done.", **more):
        return self.message("assistant", text).usage(*counts, **more)

    def content(self):
        return b"".join(json.dumps(line).encode() + b"\n" for line in self.lines)

    def write(self, home, content=None):
        path = home / "sessions/2026/12/14" / self.name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(self.content() if content is None else content)
        return path

    def evidence(self):
        return read(self.content(), self.name)[0]
