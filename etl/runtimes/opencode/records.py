"""The lines that database.py makes of a session's rows."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

from seatmeter.etl.runtimes.fields import Count, Time
from seatmeter.etl.runtimes.salvage import LineDecoder

# Two of these make the output, so each has half the room of a count.
HalfCount = Annotated[int, Meta(ge=0, le=250_000_000)]


class Cache(Struct, gc=False):
    read: Count | None = None
    write: Count | None = None


class Usage(Struct, gc=False):
    total: int | None = None
    input: Count | None = None
    output: HalfCount | None = None
    reasoning: HalfCount | None = None
    cache: Cache = field(default_factory=Cache)


class Part(Struct, gc=False):
    """`text` is a prompt, or at least both ends of a shell's output. `chars` is the whole length."""

    type: str | None = None
    text: str | None = None
    chars: Count | None = None
    synthetic: int | None = None
    tool: str | None = None
    call_id: str | None = None
    input_chars: Count | None = None
    command: str | None = None
    workdir: str | None = None
    limit: float | None = None
    skill: str | None = None
    failed: int | None = None


class Line(Struct, gc=False):
    """`role` is a message's own, or else `session` or `unknown layout`."""

    role: str | None = None
    timestamp: Time | None = None
    # Of a session. `root` is the session that it works for, or itself.
    id: str | None = None
    parent: str | None = None
    root: str | None = None
    directory: str | None = None
    version: str | None = None
    by_script: int | None = None
    # Of a message.
    completed: Time | None = None
    agent: str | None = None
    model: str | None = None
    provider: str | None = None
    variant: str | None = None
    finish: str | None = None
    is_summary: int | None = None
    tokens: Usage | None = None
    parts: list[Part] = []


def _is_line(fields: dict[str, Any]) -> bool:
    return "role" in fields


LINES = LineDecoder(Line, r"|\.timestamp", _is_line)
