"""The fields of a session's line that matter. The decoder skips all others without building them."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from seatmeter.etl.runtimes.fields import Count, Time
from seatmeter.etl.runtimes.salvage import LineDecoder


class Usage(Struct, gc=False):
    input: Count | None = None
    output: Count | None = None
    cacheRead: Count | None = None
    cacheWrite: Count | None = None
    cacheWrite1h: Count | None = None


class Block(Struct, gc=False):
    type: str | None = None
    text: str | None = None
    thinking: str | None = None
    id: str | None = None
    name: str | None = None
    arguments: Raw = Raw(b"{}")


class Arguments(Struct, gc=False):
    command: str | None = None
    path: str | None = None
    limit: float | None = None


class Named(Struct, gc=False):
    name: str = ""


class Message(Struct, gc=False):
    role: str | None = None
    # In milliseconds.
    timestamp: Annotated[float, Meta(ge=0, le=4.1e12)] | None = None
    content: str | list[Block] | None = None
    # Of the system's message.
    sections: dict[str, str | None] | None = None
    toolsAdded: list[Raw] | None = None
    # Of the model's.
    model: str | None = None
    provider: str | None = None
    responseId: str | None = None
    thinkingLevel: str | None = None
    usage: Usage | None = None
    # Of a tool's result. Each extension has details of its own shape.
    toolCallId: str | None = None
    isError: bool | None = None
    details: Raw = Raw(b"{}")
    # Of a command that the user ran.
    output: str | None = None
    excludeFromContext: bool | None = None


class SubagentRun(Struct, gc=False):
    agent: str | None = None
    messages: list[Message] | None = None


class Details(Struct, gc=False):
    results: list[SubagentRun] | None = None


class Line(Struct, gc=False):
    type: str | None = None
    timestamp: Time | None = None
    message: Message | None = None
    id: str | None = None
    cwd: str | None = None
    parentSession: str | None = None
    name: str | None = None
    provider: str | None = None
    model: str | None = None
    modelId: str | None = None
    thinkingLevel: str | None = None
    summary: str | None = None
    content: str | list[Block] | None = None
    usage: Usage | None = None


def _is_line(fields: dict[str, Any]) -> bool:
    return "type" in fields and isinstance(fields.get("timestamp"), str)


LINES = LineDecoder(Line, r"|\.timestamp|\.message|(?:\.message)?\.usage\b.*", _is_line)
ARGUMENTS = LineDecoder(Arguments)
DETAILS = LineDecoder(Details)
TOOLS = LineDecoder(Named)
