"""Reads the new lines of one file into a parser, and keeps its place."""

from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from typing import BinaryIO

from msgspec import Struct
from msgspec.structs import replace

from seatmeter.etl.names import key
from seatmeter.etl.runtimes.claude_code.parser import SIDECAR_SUFFIX, Parser, Unusable
from seatmeter.etl.runtimes.claude_code.salvage import DECODE_ERRORS, decode_lines, recover, shorten
from seatmeter.etl.sources.local import Entry, printable

LINE_LIMIT = 256 << 20
_LONG_LINE = 4 << 20
_BLOCK = 256 << 10
_SAMPLE = 1024
_LINES_BETWEEN_PAUSES = 20_000
_UNFINISHED = -1


class ReadPosition(Struct):
    """A row of transcript_file. `read_to` is the end of the last line that had its newline."""

    machine: str
    path: str
    size: int = 0
    stamp: int = _UNFINISHED
    modified_at: datetime = datetime.fromtimestamp(0, UTC)
    read_to: int = 0
    lines: int = 0
    fingerprint: int = 0
    skipped_lines: int = 0
    oversized_lines: int = 0
    first_skipped_line: int | None = None
    skipped_from: datetime | None = None
    skipped_to: datetime | None = None
    ends_torn: bool = False

    def skip(self, near: datetime | None) -> None:
        """Counts the next line as skipped. `near` is the time of a line before it."""
        near = min(near or self.modified_at, self.modified_at)
        self.skipped_lines += 1
        self.first_skipped_line = self.first_skipped_line or self.lines + 1
        self.skipped_from = min(self.skipped_from or near, near)
        self.skipped_to = max(self.skipped_to or near, near)


def resume(file: BinaryIO, entry: Entry, machine: str, stored: ReadPosition | None) -> ReadPosition:
    """The stored place if the file has only grown since. Otherwise its start."""
    grown = stored and (entry.size > stored.size or stored.stamp == _UNFINISHED)
    place = ReadPosition(machine, printable(entry.path))
    if stored and grown and stored.fingerprint == _fingerprint(file, stored.read_to):
        place = replace(stored)
    place.modified_at = datetime.fromtimestamp(min(max(entry.modified, 0), 4e9), UTC)
    place.size, place.stamp, place.ends_torn = entry.size, _UNFINISHED, False
    return place


def read(file: BinaryIO, entry: Entry, place: ReadPosition, parser: Parser) -> Iterator[int]:
    """Advances `place`, and yields the count of lines read at each point where it can be stored."""
    parser.open(place.path)
    file.seek(place.read_to)
    if entry.path.endswith(SIDECAR_SUFFIX):
        try:
            parser.add_sidecar(file.read(_LONG_LINE))
        except DECODE_ERRORS:
            place.ends_torn = entry.size > 0
        place.stamp = entry.stamp
        yield 1
        return
    before, near = place.lines, None
    while block := file.read(_BLOCK):
        block += file.readline(_LONG_LINE)
        end = block.rfind(b"\n") + 1
        near = _read_lines(block[:end], place, parser, near)
        if end < len(block) and not _read_open_line(file, block[end:], place, parser, near):
            break
        if place.lines - before >= _LINES_BETWEEN_PAUSES:
            place.fingerprint = _fingerprint(file, place.read_to)
            yield place.lines - before
            before = place.lines
    place.fingerprint, place.stamp = _fingerprint(file, place.read_to), entry.stamp
    yield place.lines - before + 1


def _read_lines(block: bytes, place: ReadPosition, parser: Parser, near: datetime | None) -> datetime | None:
    """Reads whole lines, all at once unless one is damaged. Returns the last time that they gave."""
    try:
        near = parser.add_all(decode_lines(block)) or near
        # Several times quicker than bytes.count.
        place.lines += len(block) - len(block.replace(b"\n", b""))
    except (*DECODE_ERRORS, Unusable):
        for line in BytesIO(block):
            lost, at = _add_line(line, parser)
            near = at or near
            if lost:
                place.skip(near)
            place.lines += 1
    place.read_to += len(block)
    return near


def _add_line(line: bytes, parser: Parser) -> tuple[bool, datetime | None]:
    """Whether the line lost anything, and its time."""
    records, lost = recover(line)
    at = None
    for record in records:
        try:
            at = parser.add_all([record]) or at
        except Unusable:
            lost = True
    return lost, at


def _read_open_line(file: BinaryIO, line: bytes, place: ReadPosition, parser: Parser, near: datetime | None) -> bool:
    """A line whose newline is not in sight: a very long one, or the last. Returns whether it ended."""
    size, chunk = len(line), b""
    if size >= _LONG_LINE:
        while not chunk.endswith(b"\n") and (chunk := file.readline(_LONG_LINE)):
            size += len(chunk)
        if size <= LINE_LIMIT:
            file.seek(place.read_to)
            line = shorten(file.read(size))
    lost = size > LINE_LIMIT or _add_line(line, parser)[0]
    if not chunk:
        # Its whole records count already, and count once when the line is read again.
        place.ends_torn = lost
        return False
    if lost:
        place.skip(near)
    place.oversized_lines += size > LINE_LIMIT
    place.read_to += size
    place.lines += 1
    return True


def _fingerprint(file: BinaryIO, end: int) -> int:
    """Of the bytes at the start and before `end`, which a rewrite would change. Leaves the file at `end`."""
    size = min(end, _SAMPLE)
    file.seek(0)
    head = file.read(size)
    file.seek(end - size)
    return key(head + file.read(size))
