"""Reads the new lines of one file into a parser, and keeps its place."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import BinaryIO

from msgspec import Struct

from etl.sources import Entry, printable
from etl.transcript.names import key
from etl.transcript.parser import SIDECAR_SUFFIX, Parser, Unusable
from etl.transcript.salvage import DECODE_ERRORS, decode, recover, shorten

LINE_LIMIT = 256 << 20
_LONG_LINE = 4 << 20
_SAMPLE = 1024
_LINES_BETWEEN_PAUSES = 20_000
_UNFINISHED = -1


class Place(Struct):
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


def resume(file: BinaryIO, entry: Entry, machine: str, stored: Place | None) -> Place:
    """The stored place if the file has only grown since. Otherwise its start."""
    grown = stored and (entry.size > stored.size or stored.stamp == _UNFINISHED)
    place = Place(machine, printable(entry.path))
    if stored and grown and stored.fingerprint == _fingerprint(file, stored.read_to):
        place = stored
    place.modified_at = datetime.fromtimestamp(min(max(entry.modified, 0), 4e9), UTC)
    place.size, place.stamp, place.ends_torn = entry.size, _UNFINISHED, False
    return place


def read(file: BinaryIO, entry: Entry, place: Place, parser: Parser) -> Iterator[int]:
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
    more = True
    while more:
        before = place.lines
        more = _read_lines(file, place, parser)
        place.fingerprint = _fingerprint(file, place.read_to)
        if not more:
            place.stamp = entry.stamp
        yield place.lines - before + 1


def _read_lines(file: BinaryIO, place: Place, parser: Parser) -> bool:
    readline, add = file.readline, parser.add
    near = None
    for _ in range(_LINES_BETWEEN_PAUSES):
        line = readline(_LONG_LINE)
        size, lost = len(line), False
        if not size:
            return False
        ended = line[-1] == 10
        if size == _LONG_LINE and not ended:
            line, size, ended = _long_line(file, place.read_to)
            lost = size > LINE_LIMIT
            place.oversized_lines += lost and ended
        try:
            records = [decode(line)]
        except DECODE_ERRORS:
            records, damaged = recover(line)
            lost |= damaged
        for record in records:
            try:
                add(record)
            except Unusable:
                lost = True
            else:
                near = record.timestamp or near
        if not ended:
            # Its whole records count already, and count once when the line is read again.
            place.ends_torn = lost
            return False
        if lost:
            place.skip(near if near and near.year > 2022 else None)
        place.read_to += size
        place.lines += 1
    return True


def _long_line(file: BinaryIO, start: int) -> tuple[bytes, int, bool]:
    """The line, shortened, or nothing if it is past the limit; its true size; and whether it ended."""
    size, chunk = _LONG_LINE, b""
    while not chunk.endswith(b"\n") and (chunk := file.readline(_LONG_LINE)):
        size += len(chunk)
    if size > LINE_LIMIT:
        return b"", size, bool(chunk)
    file.seek(start)
    return shorten(file.read(size)), size, bool(chunk)


def _fingerprint(file: BinaryIO, end: int) -> int:
    """Of the bytes at the start and before `end`, which a rewrite would change. Leaves the file at `end`."""
    size = min(end, _SAMPLE)
    file.seek(0)
    head = file.read(size)
    file.seek(end - size)
    return key(head + file.read(size))
