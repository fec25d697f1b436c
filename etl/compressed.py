"""Unpacks a Zstandard file while it is read, up to a bound."""

import io
from typing import Any, BinaryIO

import zstandard

# Real transcripts unpack to between 3 and 50 times their size.
MOST_TIMES_LARGER = 1000
ALWAYS_ALLOWED = 64 << 20
# This much can unpack to no more than about 32 MB.
_PACKED_AT_ONCE = 1024


def unpacked(file: BinaryIO, size: int) -> BinaryIO:
    """Reading from it raises OSError if the file is damaged or unpacks to far more than its `size`."""
    return io.BufferedReader(_Unpacker(file, max(size * MOST_TIMES_LARGER, ALWAYS_ALLOWED)), 256 << 10)


class _Unpacker(io.RawIOBase):
    def __init__(self, file: BinaryIO, limit: int) -> None:
        self._file = file
        self._room = limit
        self._decompressor = zstandard.ZstdDecompressor()
        self._frame: zstandard.ZstdDecompressionObj | None = None
        self._packed = b""
        self._ready = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._ready and (packed := self._packed or self._file.read(_PACKED_AT_ONCE)):
            self._ready = memoryview(self._unpack(packed))
        if not self._ready and self._frame:
            # The file was cut short. Ending its text with a stray byte has it reported as torn.
            self._ready, self._frame = memoryview(b"\0"), None
        count = min(len(buffer), len(self._ready))
        buffer[:count], self._ready = self._ready[:count], self._ready[count:]
        return count

    def _unpack(self, packed: bytes) -> bytes:
        frame = self._frame or self._decompressor.decompressobj()
        try:
            text = frame.decompress(packed)
        except zstandard.ZstdError as error:
            raise OSError(f"it cannot be unpacked ({error}). Put back a whole copy, or remove it") from None
        self._frame, self._packed = (None, frame.unused_data) if frame.eof else (frame, b"")
        self._room -= len(text)
        if self._room < 0:
            raise OSError(
                f"it unpacks to over {MOST_TIMES_LARGER} times its size. "
                "If it is a real transcript, unpack it with `zstd -d --rm`"
            )
        return text
