"""Where a made-up seat works, and what both clients' transcripts have in common."""

from dataclasses import dataclass
from pathlib import Path
from time import gmtime, strftime
from typing import NamedTuple

from seatmeter.demo.ids import Ids

Json = dict[str, object]

# Real text runs at about 2.7 characters a token. Contents are shared out by length, so they come out the same when
# all text is a twentieth as long, and the demo then needs a few hundred megabytes less.
_CHARS_A_TOKEN = 2.7 / 20
# Quotes, tabs and newlines, because escapes are much of what real output costs a parser.
_FILLER = '\n  42\tif order.status == "paid": ledger.post(order.id, order.total)'


class StepTokens(NamedTuple):
    input: int
    read: int
    write: int
    output: int

    @property
    def total(self) -> int:
        return self.input + self.read + self.write + self.output


class BootPart(NamedTuple):
    name: str
    tokens: int


@dataclass(frozen=True)
class Desk:
    """`marker` goes into all conversation text, and `padding` adds about that many bytes to each tool's result."""

    root: Path
    machine: str
    session_name: str
    cwd: str
    ids: Ids
    marker: str = ""
    padding: int = 0
    uses_codex: bool = False

    @property
    def seat(self) -> str:
        return self.session_name.partition("@")[0]

    def marked(self, text: str) -> str:
        return f"{text} {self.marker}" if self.marker else text

    def text(self, tokens: int, start: str = "", padding: int = 0) -> str:
        """Text that begins with `start`, and is as long as so many tokens."""
        start = self.marked(start)
        missing = max(round(tokens * _CHARS_A_TOKEN) - len(start), 0) + padding
        return start + (_FILLER * (missing // len(_FILLER) + 1))[:missing]


def timestamp(at: float) -> str:
    seconds, milliseconds = divmod(round(at * 1000), 1000)
    return f"{strftime('%Y-%m-%dT%H:%M:%S', gmtime(seconds))}.{milliseconds:03}Z"
