"""A model's response in the form that a client's parser hands over."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from seatmeter.etl.rows.names import key


class Tokens(NamedTuple):
    """`fresh` leaves out the cache, `written` includes `written_for_an_hour`, and `output` includes reasoning."""

    fresh: int
    read: int
    written: int
    output: int
    written_for_an_hour: int = 0

    def as_columns(self) -> dict[str, int]:
        return {
            "output_tokens": self.output,
            "prompt_tokens": self.fresh + self.read + self.written,
            "input_tokens": self.fresh,
            "cache_read_tokens": self.read,
            "cache_write_tokens": self.written,
            "cache_write_1h_tokens": min(self.written_for_an_hour, self.written),
        }


class ToolCall(NamedTuple):
    """`command` is None unless the tool is a shell, and `reads_whole_file` is None unless it reads a file."""

    id: str
    tool: str
    chars: int
    command: str | None = None
    reads_whole_file: bool | None = None
    skill: str = ""
    workdir: str = ""


class Response(NamedTuple):
    """`id` need not be unique. It has only to be the same in every copy of the response."""

    at: datetime
    id: str
    model: str
    tokens: Tokens
    effort: str = ""
    provider: str = ""
    calls: Sequence[ToolCall] = ()
    reply_chars: int = 0
    thinking_chars: int = 0

    @property
    def step_key(self) -> int:
        """A fork can give its copies new ids, and a gateway can give all responses one. The counts settle both."""
        return key(f"{self.id} {self.model} {tuple(self.tokens)}".encode(errors="replace"))
