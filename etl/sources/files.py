"""A transcript file as a source lists it, and what is left to read of it."""

import os
from datetime import UTC, datetime, timedelta
from typing import BinaryIO, NamedTuple, Protocol

from seatmeter.etl.rows.positions import UNFINISHED, ReadPosition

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
