"""How far a transcript file has been read."""

from datetime import UTC, datetime
from typing import Literal

from msgspec import Struct

# The stamp of a file whose reading has not reached the end.
UNFINISHED = -1


class ReadPosition(Struct):
    """A row of transcript_file. `read_to` is the end of the last line that had its newline."""

    machine: str
    path: str
    runtime: str
    parser_version: int
    size: int = 0
    stamp: int = UNFINISHED
    modified_at: datetime = datetime.fromtimestamp(0, UTC)
    read_to: int = 0
    lines: int = 0
    fingerprint: int = 0
    state: str = ""
    skipped_lines: int = 0
    oversized_lines: int = 0
    first_skipped_line: int | None = None
    skipped_from: datetime | None = None
    skipped_to: datetime | None = None
    ends_torn: bool = False
    drift: str | None = None
    drift_from: datetime | None = None
    drift_to: datetime | None = None
    private: bool = False
    private_rules: str = ""

    def note_skipped(self, line: int, near: datetime | None) -> None:
        """Counts a line that lost something. `near` is the time of a line before it."""
        near = min(near or self.modified_at, self.modified_at)
        self.skipped_lines += 1
        self.first_skipped_line = self.first_skipped_line or line
        self.skipped_from = min(self.skipped_from or near, near)
        self.skipped_to = max(self.skipped_to or near, near)

    def note_drift(self, kind: Literal["usage", "steps", "wiped", "empty", "output"], at: datetime) -> None:
        """Widens the span of time whose work the file does not give.

        With `usage` and `steps` its format was not understood. A `wiped` file has lost its text, and an `empty` one
        may never have had any. `output` is what a client printed, which is no transcript.
        """
        self.drift = self.drift or kind
        self.drift_from = min(self.drift_from or at, at)
        self.drift_to = max(self.drift_to or at, at)
