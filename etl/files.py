"""A transcript file as a source lists it, and how far it has been read."""

import os
from datetime import UTC, datetime, timedelta
from typing import BinaryIO, Literal, NamedTuple, Protocol

from msgspec import Struct

# The stamp of a file whose reading has not reached the end.
UNFINISHED = -1
# To tell growth from a rewrite, the reader takes this much at a file's start and before its read position.
SAMPLE_BYTES = 1024
# Nearly all of a session's steps lie within this time before its file's last change.
USUAL_SESSION = timedelta(days=1)


class Entry(NamedTuple):
    """A file as listed. `stamp` is any number that changes when the file does."""

    path: str
    size: int
    stamp: int
    modified: float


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


class Job(NamedTuple):
    """A file with something to read. `stored` is None for a file that was never read.

    `synced_at` is the time of its machine's last complete sync.
    """

    entry: Entry
    stored: ReadPosition | None
    synced_at: datetime | None = None

    @property
    def size(self) -> int:
        return max(self.entry.size - (self.stored.read_to if self.stored else 0), 0)

    @property
    def may_have_grown(self) -> bool:
        """Whether reading can go on from the stored position, provided that the bytes before it are unchanged."""
        stored = self.stored
        return bool(stored and stored.read_to and (self.entry.size > stored.size or stored.stamp == UNFINISHED))


class Opener(Protocol):
    def open(self, path: str) -> BinaryIO:
        """A buffered, seekable reader. An OSError costs this file only."""


def from_unix(seconds: float) -> datetime:
    """A file's time. One that no clock could have given is moved into the years 1970 to 2096."""
    return datetime.fromtimestamp(0, UTC) + timedelta(seconds=min(max(seconds, 0), 4e9))


def printable(path: str) -> str:
    """A path that Postgres takes, even where its bytes are no UTF-8."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def unreadable(path: str, error: OSError) -> str:
    return f"{printable(path)}: {error.strerror or error}"


def saved_output(path: str) -> str:
    return f"{path} is a client's saved output and no transcript, so nothing was loaded from it"
