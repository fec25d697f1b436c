"""Unpacks a Zstandard or gzip file while it is read, up to a bound."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import Any, BinaryIO

import zstandard

# The text of a conversation does not pack nearly this tightly.
MOST_TIMES_LARGER = 1000
ALWAYS_ALLOWED = 64 << 20
# This much can unpack to no more than about 32 MB.
_PACKED_AT_ONCE = 1024


def unpacked(file: BinaryIO, path: str) -> BinaryIO:
    """Reading from it raises OSError if the file is damaged or unpacks to far more than its size."""
    return io.BufferedReader(_Chunks(_gunzipped(file) if path.endswith(".gz") else _bounded(file)), 256 << 10)


def _gunzipped(file: BinaryIO) -> Iterator[bytes]:
    """This needs no bound, since gzip cannot pack much more tightly than we allow."""
    try:
        with gzip.open(file) as text:
            while chunk := text.read(256 << 10):
                yield chunk
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise _damaged(error) from None


def _damaged(error: Exception) -> OSError:
    return OSError(f"it cannot be unpacked ({error}). Put back a whole copy, or remove it")


def _bounded(file: BinaryIO) -> Iterator[bytes]:
    """Text that is over the bound is held back, so that a refusal does not wait for it to be parsed."""
    held, size = [], 0
    for text in _texts(file):
        held.append(text)
        size += len(text)
        if size <= MOST_TIMES_LARGER * file.tell():
            yield from held
            held = []
        elif size > ALWAYS_ALLOWED:
            raise OSError(
                f"it unpacks to over {MOST_TIMES_LARGER} times its size. "
                "If it is a real transcript, unpack it with `zstd -d --rm`"
            )
    yield from held


def _texts(file: BinaryIO) -> Iterator[bytes]:
    decompressor, frame, rest = zstandard.ZstdDecompressor(), None, b""
    while packed := rest or file.read(_PACKED_AT_ONCE):
        frame = frame or decompressor.decompressobj()
        try:
            yield frame.decompress(packed)
        except zstandard.ZstdError as error:
            raise _damaged(error) from None
        frame, rest = (None, frame.unused_data) if frame.eof else (frame, b"")
    if frame:
        # The file was cut short. Ending its text with a stray byte has it reported as torn.
        yield b"\0"


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        ready = self._ready or memoryview(next(self._chunks, b""))
        count = min(len(buffer), len(ready))
        buffer[:count], self._ready = ready[:count], ready[count:]
        return count
