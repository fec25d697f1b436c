"""One rollout file, line by line, in the shapes that Codex writes."""

import re
from collections import Counter
from collections.abc import Sequence
from time import gmtime, strftime

import msgspec

from seatmeter.demo.branches import remote_of
from seatmeter.demo.desk import BootPart, Desk, Json, StepTokens, timestamp
from seatmeter.demo.prompts import Prompt
from seatmeter.demo.tools import Tool

_VERSION = "0.177.4"
_WEEK = 7 * 24 * 3600
# The meter resets on Saturdays at 09:00 UTC. Unix time began on a Thursday.
_RESET_OFFSET = (2 * 24 + 9) * 3600
_TOKENS_A_POINT = 150_000

_encode = msgspec.json.Encoder().encode


class CodexMeter:
    """The weekly meter of the seat's own plan, whose weights are near list prices."""

    def __init__(self) -> None:
        self._used: Counter[int] = Counter()

    def after(self, at: float, tokens: StepTokens) -> Json:
        resets_at = int(at - (at - _RESET_OFFSET) % _WEEK + _WEEK)
        self._used[resets_at] += tokens.input + tokens.read // 9 + 6 * tokens.output
        percent = min(self._used[resets_at] // _TOKENS_A_POINT, 100)
        week = {"used_percent": float(percent), "window_minutes": _WEEK // 60, "resets_at": resets_at}
        return {"limit_id": "codex", "plan_type": "pro", "primary": week, "secondary": None}


class CodexTranscript:
    """A thread stays on the branch that it opened on. Times are Unix seconds."""

    def __init__(self, desk: Desk, branch: str, at: float, meter: CodexMeter) -> None:
        self.session_id, self.branch = desk.ids.timed_uuid(at), branch
        self._desk, self._meter = desk, meter
        self._total: Counter[str] = Counter()
        self._turn_id: str | None = None
        self._turn_lacks_context = False
        name = strftime(f"%Y/%m/%d/rollout-%Y-%m-%dT%H-%M-%S-{self.session_id}.jsonl", gmtime(at))
        self.path = desk.root / desk.machine / "sessions" / name
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("wb", buffering=1 << 18)

    def close(self) -> None:
        self._file.close()

    def boot(self, at: float, parts: Sequence[BootPart]) -> None:
        desk, tokens = self._desk, dict(parts)
        meta = {
            "id": self.session_id,
            "cwd": desk.cwd,
            "source": "cli",
            "cli_version": _VERSION,
            "base_instructions": {"text": desk.text(tokens.pop("system prompt"))},
            "git": {"branch": self.branch, "repository_url": f"{remote_of(desk.cwd)}.git"},
        }
        self._line(at, "session_meta", meta)
        self._message(at, "developer", desk.text(tokens.pop("skill list"), "<skills_instructions>"))
        self._message(at, "user", desk.text(tokens.pop("instructions"), "# AGENTS.md instructions"))
        tools = [
            {"name": name, "description": re.sub(r'[\n\t"]', " ", desk.text(size))} for name, size in tokens.items()
        ]
        self._line(at, "response_item", {"type": "additional_tools", "role": "developer", "tools": tools})

    def prompt(self, at: float, prompt: Prompt, tokens: int) -> None:
        self._turn_id, self._turn_lacks_context = self._desk.ids.timed_uuid(at), True
        text = self._desk.text(tokens, prompt.text)
        self._line(at, "event_msg", {"type": "task_started", "turn_id": self._turn_id})
        self._message(at, "user", text)
        self._line(at, "event_msg", {"type": "user_message", "message": text})

    def skill(self, at: float, name: str, tokens: int) -> None:
        self._message(at, "user", self._desk.text(tokens, f"<skill>\n<name>{name}</name>"))

    def response(
        self,
        at: float,
        tools: Sequence[Tool],
        reply: str,
        tokens: StepTokens,
        model: str,
        effort: str | None,
        miss: str | None,
    ) -> list[str]:
        desk = self._desk
        if self._turn_lacks_context:
            self._line(
                at, "turn_context", {"turn_id": self._turn_id, "cwd": desk.cwd, "model": model, "effort": effort}
            )
            self._turn_lacks_context = False
        if reply:
            self._message(at, "assistant", reply)
        calls = [desk.ids.provider("call") for _ in tools]
        for call, tool in zip(calls, tools, strict=True):
            arguments = _encode({"cmd": tool.marked_input(desk.marker)["command"]}).decode()
            item = {"type": "function_call", "name": "exec_command", "arguments": arguments, "call_id": call}
            self._line(at, "response_item", item)
        usage = {
            "input_tokens": tokens.input + tokens.read,
            "cached_input_tokens": tokens.read,
            "output_tokens": tokens.output,
        }
        self._total.update(usage)
        record = {
            "thread_id": self.session_id,
            "response_id": desk.ids.provider("resp"),
            "model": model,
            "usage": usage,
        }
        self._line(at, "token_usage_record", record)
        counter = {"total_token_usage": dict(self._total), "last_token_usage": usage}
        self._line(
            at, "event_msg", {"type": "token_count", "info": counter, "rate_limits": self._meter.after(at, tokens)}
        )
        if not calls:
            self._line(at, "event_msg", {"type": "task_complete", "turn_id": self._turn_id})
        return calls

    def tool_result(self, at: float, call: str, tokens: int, says: str, report: Json | None) -> None:
        output = self._desk.text(tokens, says, self._desk.padding * 15 // 16)
        self._line(at, "response_item", {"type": "function_call_output", "call_id": call, "output": output})

    def compaction(self, at: float, before: int, after: int, summary_tokens: int) -> None:
        self._line(at, "compacted", {"message": self._desk.text(summary_tokens)})

    def _message(self, at: float, role: str, text: str) -> None:
        content = [{"type": "output_text" if role == "assistant" else "input_text", "text": text}]
        self._line(at, "response_item", {"type": "message", "role": role, "content": content})

    def _line(self, at: float, kind: str, payload: object) -> None:
        self._file.write(_encode({"timestamp": timestamp(at), "type": kind, "payload": payload}) + b"\n")
