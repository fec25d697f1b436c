"""How far a transcript file has been read."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Struct

from seatmeter.etl.rows.columns import UNCHECKED, Hash, Large, MachineName, Nameless, Small

# The stamp of a file whose reading has not reached the end.
UNFINISHED = -1

Drift = Literal["usage", "steps", "wiped", "empty", "output"]


class ReadPosition(Struct):
    """A row of transcript_file. `read_to` is the end of the last line that had its newline."""

    machine: MachineName
    # Privacy.hide() takes a private folder's name out of it.
    path: Annotated[Nameless, UNCHECKED]
    runtime: Nameless
    parser_version: Small
    size: Large = 0
    stamp: Hash = UNFINISHED
    modified_at: datetime = datetime.fromtimestamp(0, UTC)
    read_to: Large = 0
    lines: Large = 0
    fingerprint: Hash = 0
    # What the parser needs to go on from `read_to`, as JSON.
    state: Annotated[Nameless, UNCHECKED] = ""
    skipped_lines: Large = 0
    oversized_lines: Large = 0
    first_skipped_line: Large | None = None
    skipped_from: datetime | None = None
    skipped_to: datetime | None = None
    ends_torn: bool = False
    drift: Drift | None = None
    drift_from: datetime | None = None
    drift_to: datetime | None = None
    # Whether a line was in a private folder, and a digest of the rules that this was judged by.
    private: bool = False
    private_rules: Nameless = ""

    def note_skipped(self, line: int, near: datetime | None) -> None:
        """Counts a line that lost something. `near` is the time of a line before it."""
        near = min(near or self.modified_at, self.modified_at)
        self.skipped_lines += 1
        self.first_skipped_line = self.first_skipped_line or line
        self.skipped_from = min(self.skipped_from or near, near)
        self.skipped_to = max(self.skipped_to or near, near)

    def note_drift(self, kind: Drift, at: datetime) -> None:
        """Widens the span of time whose work the file does not give.

        With `usage` and `steps` its format was not understood. A `wiped` file has lost its text, and an `empty` one
        may never have had any. `output` is what a client printed, which is no transcript.
        """
        self.drift = self.drift or kind
        self.drift_from = min(self.drift_from or at, at)
        self.drift_to = max(self.drift_to or at, at)
