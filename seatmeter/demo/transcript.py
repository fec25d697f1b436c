"""One transcript file, line by line, in the shapes that Claude Code writes."""

import re
from dataclasses import dataclass
from pathlib import Path
from time import gmtime, strftime
from typing import NamedTuple

import msgspec

from seatmeter.demo.ids import Ids
from seatmeter.demo.prompts import Prompt

VERSION = "2.1.235"

Json = dict[str, object]

_encode = msgspec.json.Encoder().encode
# Quotes, tabs and newlines, because escapes are much of what real output costs a parser.
_FILLER = '  42\tif order.status == "paid": ledger.post(order.id, order.total)\n'


class Usage(NamedTuple):
    input: int
    read: int
    write: int
    output: int

    @property
    def total(self) -> int:
        return self.input + self.read + self.write + self.output

    def as_json(self, *, one_hour: bool) -> Json:
        return {
            "input_tokens": self.input,
            "cache_creation_input_tokens": self.write,
            "cache_read_input_tokens": self.read,
            "output_tokens": self.output,
            "service_tier": "standard",
            "cache_creation": {
                "ephemeral_1h_input_tokens": self.write if one_hour else 0,
                "ephemeral_5m_input_tokens": 0 if one_hour else self.write,
            },
            "speed": "standard",
        }


@dataclass(frozen=True)
class Desk:
    """Where a seat works, and what is planted in the text that it leaves."""

    root: Path
    machine: str
    session_name: str
    cwd: str
    ids: Ids
    marker: str = ""
    padding: int = 0

    @property
    def seat(self) -> str:
        return self.session_name.partition("@")[0]

    @property
    def folder(self) -> Path:
        return self.root / self.machine / "projects" / re.sub(r"\W", "-", self.cwd)

    def marked(self, text: str) -> str:
        return f"{text} {self.marker}" if self.marker else text


class Transcript:
    """A main thread's file, or with `agent_id` a subagent's. Times are Unix seconds."""

    def __init__(self, desk: Desk, session_id: str, agent_id: str | None = None) -> None:
        self.session_id = session_id
        self.agent_id = agent_id
        self._desk = desk
        self._last_uuid: str | None = None
        self._common: Json = {
            "userType": "external",
            "entrypoint": "cli",
            "cwd": desk.cwd,
            "sessionId": session_id,
            "version": VERSION,
            "gitBranch": "main",
        }
        self.path = desk.folder / f"{session_id}.jsonl"
        if agent_id:
            self._common["agentId"] = agent_id
            self.path = desk.folder / session_id / "subagents" / f"agent-{agent_id}.jsonl"
        # A result holds its output twice, and escapes lengthen it by a sixteenth.
        size = desk.padding * 15 // 32
        self._output = desk.marked("Done.") + (_FILLER * (size // len(_FILLER) + 1))[:size]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("wb", buffering=1 << 18)

    def close(self) -> None:
        self._file.close()

    def title(self) -> None:
        for kind, key in (("custom-title", "customTitle"), ("agent-name", "agentName")):
            line = {"type": kind, key: self._desk.session_name, "sessionId": self.session_id}
            self._file.write(_encode(line) + b"\n")

    def sidecar(self, agent_type: str) -> None:
        meta = {"agentType": agent_type, "description": self._desk.marked("Check a share of the files")}
        self.path.with_suffix(".meta.json").write_bytes(_encode(meta))

    def prompt(self, at: float, prompt: Prompt) -> None:
        self._user(at, self._desk.marked(prompt.text), prompt.fields)

    def response(
        self, at: float, blocks: list[Json], usage: Usage, model: str, effort: str | None, miss: str | None
    ) -> None:
        """A line for each block, a quarter of a second apart. Only the last has the whole output."""
        ids = self._desk.ids
        message_id = ids.provider("msg")
        fields: Json = {"requestId": ids.provider("req"), "type": "assistant"}
        if effort:
            fields["effort"] = effort
        stop_reason = "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
        counts = usage.as_json(one_hour=self.agent_id is None)
        for index, block in enumerate(blocks):
            counts["output_tokens"] = usage.output * (index + 1) // len(blocks)
            message = {
                "model": model,
                "id": message_id,
                "type": "message",
                "role": "assistant",
                "content": [block],
                "stop_reason": stop_reason if block is blocks[-1] else None,
                "stop_sequence": None,
                "usage": counts,
                "diagnostics": {"cache_miss_reason": {"type": miss}} if miss else None,
            }
            self._line(at + index / 4, {"message": message, **fields})

    def tool_result(self, at: float, tool_use_id: str, report: Json | None = None) -> None:
        block = {"tool_use_id": tool_use_id, "type": "tool_result", "content": self._output}
        result = report or {"stdout": self._output, "stderr": "", "interrupted": False}
        self._user(at, [block], {"toolUseResult": result})

    def compaction(self, at: float, before: int, after: int) -> None:
        boundary: Json = {
            "parentUuid": None,
            "logicalParentUuid": self._last_uuid,
            "type": "system",
            "subtype": "compact_boundary",
            "content": "Conversation compacted",
            "level": "info",
            "compactMetadata": {"trigger": "auto", "preTokens": before, "postTokens": after},
        }
        self._line(at, boundary)
        summary = self._desk.marked("A summary of the conversation so far.")
        self._user(at, summary, {"isVisibleInTranscriptOnly": True, "isCompactSummary": True})

    def _user(self, at: float, content: object, fields: Json) -> None:
        self._line(at, {"type": "user", "message": {"role": "user", "content": content}, **fields})

    def _line(self, at: float, fields: Json) -> None:
        uuid = self._desk.ids.uuid()
        seconds, milliseconds = divmod(round(at * 1000), 1000)
        line = {
            "parentUuid": self._last_uuid,
            "isSidechain": self.agent_id is not None,
            **fields,
            "uuid": uuid,
            "timestamp": f"{strftime('%Y-%m-%dT%H:%M:%S', gmtime(seconds))}.{milliseconds:03}Z",
            **self._common,
        }
        self._file.write(_encode(line) + b"\n")
        self._last_uuid = uuid
