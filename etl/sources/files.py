"""What every source of transcripts gives the loader: files as listed, and a way to open them."""

import os
from typing import BinaryIO, NamedTuple, Protocol


class Entry(NamedTuple):
    """A file as listed. `stamp` is any number that changes when the file does."""

    path: str
    size: int
    stamp: int
    modified: float


class Source(Protocol):
    def open(self, path: str) -> BinaryIO:
        """A buffered, seekable reader. An OSError affects only this file."""


def printable(path: str) -> str:
    """The path as text that Postgres accepts, even if its bytes are not UTF-8."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def unreadable(path: str, error: OSError) -> str:
    return f"{printable(path)}: {error.strerror or error}"
