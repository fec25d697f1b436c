"""One transcript file, line by line, in the shapes that Claude Code writes."""

import re
from collections.abc import Sequence

import msgspec

from seatmeter.demo.desk import BootPart, Desk, Json, StepTokens, timestamp
from seatmeter.demo.prompts import Prompt
from seatmeter.demo.tools import Tool

_VERSION = "2.1.358"
_ATTACHMENTS = {"skill list": "skill_listing", "agent list": "agent_listing_delta", "instructions": "instructions"}

_encode = msgspec.json.Encoder().encode


def usage_json(tokens: StepTokens, *, one_hour: bool) -> Json:
    return {
        "input_tokens": tokens.input,
        "cache_creation_input_tokens": tokens.write,
        "cache_read_input_tokens": tokens.read,
        "output_tokens": tokens.output,
        "service_tier": "standard",
        "cache_creation": {
            "ephemeral_1h_input_tokens": tokens.write if one_hour else 0,
            "ephemeral_5m_input_tokens": 0 if one_hour else tokens.write,
        },
        "speed": "standard",
    }


class ClaudeTranscript:
    """A main thread's file, or with `agent_id` a subagent's. Times are Unix seconds."""

    def __init__(self, desk: Desk, branch: str, session_id: str, agent_id: str | None = None) -> None:
        self.session_id, self.agent_id, self.branch = session_id, agent_id, branch
        self._desk = desk
        self._last_uuid: str | None = None
        self._common: Json = {
            "userType": "external",
            "entrypoint": "cli",
            "cwd": desk.cwd,
            "sessionId": session_id,
            "version": _VERSION,
        }
        folder = desk.root / desk.machine / "projects" / re.sub(r"\W", "-", desk.cwd)
        self.path = folder / f"{session_id}.jsonl"
        if agent_id:
            self._common["agentId"] = agent_id
            self.path = folder / session_id / "subagents" / f"agent-{agent_id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._file = self.path.open("wb", buffering=1 << 18)
        for kind, key in () if agent_id else (("custom-title", "customTitle"), ("agent-name", "agentName")):
            self._file.write(_encode({"type": kind, key: desk.session_name, "sessionId": session_id}) + b"\n")

    def close(self) -> None:
        self._file.close()

    def sidecar(self, agent_type: str) -> None:
        meta = {"agentType": agent_type, "description": self._desk.marked("Check a share of the files")}
        self.path.with_suffix(".meta.json").write_bytes(_encode(meta))

    def boot(self, at: float, parts: Sequence[BootPart]) -> None:
        """A part that is neither the system prompt nor an attachment is a tool's definition."""
        texts = {part.name: self._desk.text(part.tokens) for part in parts}
        for name, kind in _ATTACHMENTS.items():
            self._line(
                at, {"type": "attachment", "attachment": {"type": kind}, "rendered": [{"content": texts.pop(name)}]}
            )
        system = [{"type": "text", "text": texts.pop("system prompt")}]
        # A definition's length counts its JSON, so leave out the escapes.
        tools = [{"name": name, "description": re.sub(r'[\n\t"]', " ", text)} for name, text in texts.items()]
        shape = {"type": "api-request-shape", "timestamp": timestamp(at), "shape": {"system": system, "tools": tools}}
        self._file.write(_encode({**shape, "sessionId": self.session_id}) + b"\n")

    def prompt(self, at: float, prompt: Prompt, tokens: int) -> None:
        self._user(at, self._desk.text(tokens, prompt.text), prompt.fields)

    def skill(self, at: float, name: str, tokens: int) -> None:
        self._user(at, self._desk.text(tokens, f"Base directory for this skill: {name}"), {"isMeta": True})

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
        """A line for each block, a quarter of a second apart. Only the last has the whole output."""
        desk = self._desk
        calls = [desk.ids.provider("toolu") for _ in tools]
        blocks: list[Json] = [{"type": "thinking", "thinking": desk.marked("Next."), "signature": "c2ln"}]
        if reply:
            blocks.append({"type": "text", "text": reply})
        for call, tool in zip(calls, tools, strict=True):
            blocks.append({"type": "tool_use", "id": call, "name": tool.name, "input": tool.marked_input(desk.marker)})
        message_id = desk.ids.provider("msg")
        fields: Json = {"requestId": desk.ids.provider("req"), "type": "assistant"}
        if effort:
            fields["effort"] = effort
        counts = usage_json(tokens, one_hour=self.agent_id is None)
        for index, block in enumerate(blocks):
            counts["output_tokens"] = tokens.output * (index + 1) // len(blocks)
            message = {
                "model": model,
                "id": message_id,
                "type": "message",
                "role": "assistant",
                "content": [block],
                "stop_reason": ("tool_use" if calls else "end_turn") if block is blocks[-1] else None,
                "stop_sequence": None,
                "usage": counts,
                "diagnostics": {"cache_miss_reason": {"type": miss}} if miss else None,
            }
            self._line(at + index / 4, {"message": message, **fields})
        return calls

    def tool_result(self, at: float, call: str, tokens: int, says: str, report: Json | None) -> None:
        # The line holds the padding twice, and escapes lengthen it by a sixteenth.
        padding = self._desk.padding * 15 // 32
        content = self._desk.text(tokens, says, padding)
        result = report or {"stdout": content[:padding], "stderr": "", "interrupted": False}
        self._user(at, [{"tool_use_id": call, "type": "tool_result", "content": content}], {"toolUseResult": result})

    def compaction(self, at: float, before: int, after: int, summary_tokens: int) -> None:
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
        summary = self._desk.text(summary_tokens, "A summary of the conversation so far.")
        self._user(at, summary, {"isVisibleInTranscriptOnly": True, "isCompactSummary": True})

    def _user(self, at: float, content: object, fields: Json) -> None:
        self._line(at, {"type": "user", "message": {"role": "user", "content": content}, **fields})

    def _line(self, at: float, fields: Json) -> None:
        uuid = self._desk.ids.uuid()
        line = {
            "parentUuid": self._last_uuid,
            "isSidechain": self.agent_id is not None,
            **fields,
            "uuid": uuid,
            "timestamp": timestamp(at),
            **self._common,
            "gitBranch": self.branch,
        }
        self._file.write(_encode(line) + b"\n")
        self._last_uuid = uuid
