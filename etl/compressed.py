"""Unpacks a Zstandard file while it is read, up to a bound."""

import io
from typing import Any, BinaryIO

import zstandard

# Real transcripts unpack to between 3 and 50 times their size.
MOST_TIMES_LARGER = 1000
ALWAYS_ALLOWED = 64 << 20


def unpacked(file: BinaryIO, size: int) -> BinaryIO:
    """Reading from it raises OSError if the file is damaged or unpacks to far more than its `size`."""
    return io.BufferedReader(_Unpacker(file, max(size * MOST_TIMES_LARGER, ALWAYS_ALLOWED)), 256 << 10)


class _Unpacker(io.RawIOBase):
    def __init__(self, file: BinaryIO, limit: int) -> None:
        self._stream = zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True, closefd=False)
        self._limit = limit

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._stream.readinto(buffer)
        except zstandard.ZstdError as error:
            raise OSError(f"it cannot be unpacked ({error}). Put back a whole copy, or remove it") from None
        if self._stream.tell() > self._limit:
            raise OSError(
                f"it unpacks to over {MOST_TIMES_LARGER} times its size. "
                "If it is a real transcript, unpack it with `zstd -d --rm`"
            )
        return count
