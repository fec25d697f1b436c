"""Reads the new lines of one file into its runtime's parser, and keeps the read position."""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import Any, BinaryIO

import msgspec
from msgspec.structs import replace

from seatmeter.etl.load.compressed import unpacked
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import key
from seatmeter.etl.rows.positions import UNFINISHED, ReadPosition
from seatmeter.etl.runtimes.runtime import Runtime, TeamRules, Unusable, if_sane
from seatmeter.etl.runtimes.salvage import DECODE_ERRORS, ShortenedLine
from seatmeter.etl.sources.files import SAMPLE_BYTES, USUAL_SESSION, Entry, Job, from_unix, printable

LINE_LIMIT = 256 << 20
_LONG_LINE = 4 << 20
_BLOCK = 256 << 10
_MANY_LOST_LINES, _LARGE_LOST_SHARE = 10, 0.1
_LINES_BETWEEN_PAUSES = 20_000


def is_compressed(path: str) -> bool:
    return path.endswith((".zst", ".gz"))


def start_of(path: str, machine: str, runtime: Runtime, version: int) -> ReadPosition:
    return ReadPosition(machine, printable(path), runtime.name, version)


def job_for(entry: Entry, stored: ReadPosition | None, runtime: Runtime, version: int, private_rules: str) -> Job:
    """A file is read from its start if it is compressed, or was read by another parser or under other rules."""
    read_as = version, private_rules
    if stored and ((stored.parser_version, stored.private_rules) != read_as or is_compressed(entry.path)):
        stored = start_of(stored.path, stored.machine, runtime, version)
    return Job(entry, stored)


def resume(file: BinaryIO, job: Job, machine: str, runtime: Runtime, version: int) -> ReadPosition:
    """The stored position if the file has only grown since. Otherwise its start."""
    entry, stored = job.entry, job.stored
    if stored and job.may_have_grown and stored.fingerprint == _fingerprint(file, stored.read_to):
        position = replace(stored)
    else:
        position = start_of(entry.path, machine, runtime, version)
    if runtime.database and stored and stored.drift and stored.parser_version == version:
        # A database that we cannot read does not say since when.
        position.drift_from = stored.drift_from
    position.modified_at = from_unix(entry.modified)
    position.size, position.stamp, position.ends_torn = entry.size, UNFINISHED, False
    if not position.read_to and not runtime.is_one_record(entry.path):
        file.seek(0)
        if not file.read(SAMPLE_BYTES).strip(b"\0"):
            _note_lack_of_text(position, job, runtime)
    return position


def _note_lack_of_text(position: ReadPosition, job: Job, runtime: Runtime) -> None:
    """A file that is empty or starts with zeros may have held work from after the last sync."""
    stored, end = job.stored, position.modified_at
    if stored and stored.drift in ("wiped", "empty") and stored.drift_from:
        position.drift, start = stored.drift, stored.drift_from
    elif stored and stored.read_to and end <= stored.modified_at:
        return
    else:
        start = job.synced_at if job.synced_at and job.synced_at < end else end - USUAL_SESSION
    is_wiped = bool(job.entry.size or (stored and stored.size))
    if is_wiped or position.drift or runtime.is_session(job.entry.path):
        for at in (max(start, from_unix(0)), end):
            position.note_drift("wiped" if is_wiped else "empty", at)


class FileReader:
    def __init__(self, runtime: Runtime, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._runtime = runtime
        self._position = position
        self._evidence = evidence
        self._rules = rules
        self._parser = runtime.parser(position, evidence, rules)
        self._last_time: datetime | None = None

    def read(self, file: BinaryIO, entry: Entry) -> Iterator[int]:
        """Advances the position, and yields the count of lines read at each point where it can be stored."""
        position = self._position
        file.seek(position.read_to)
        if self._runtime.is_one_record(entry.path):
            position.ends_torn = self._add_line(file.read(_LONG_LINE))
            position.state, position.stamp = self._parser.finish(), entry.stamp
            yield 1
            return
        if compressed := is_compressed(entry.path):
            file = unpacked(file, entry.path)

        def pause() -> None:
            position.state = self._parser.finish()
            # A compressed file is always read from its start.
            position.fingerprint = 0 if compressed else _fingerprint(file, position.read_to)

        before, last_line = position.lines, None
        while last_line is None and (block := file.read(_BLOCK)):
            block += file.readline(_LONG_LINE)
            end = block.rfind(b"\n") + 1
            self._read_lines(block[:end])
            if end < len(block):
                last_line = self._read_open_line(file, block[end:])
            if last_line is None and position.lines - before >= _LINES_BETWEEN_PAUSES:
                pause()
                yield position.lines - before
                before = position.lines
                self._parser = self._runtime.parser(position, self._evidence, self._rules)
        pause()
        if last_line is not None:
            # The line will be read again once it has its newline, so it must not change the stored state.
            self._parser = self._runtime.parser(replace(position), self._evidence, self._rules)
            position.ends_torn = not last_line or self._add_line(last_line)
            self._parser.finish()
        position.stamp = entry.stamp
        yield position.lines - before + 1

    def _read_lines(self, block: bytes) -> None:
        """Reads whole lines. They are decoded all at once, unless one is damaged or blank."""
        position = self._position
        # This is several times quicker than bytes.count.
        lines = len(block) - len(block.replace(b"\n", b""))
        try:
            records = self._parser.decoder.decode_lines(block)
        except DECODE_ERRORS:
            records = []
        if len(records) == lines:
            add = self._parser.add
            for index, record in enumerate(records):
                try:
                    add(record)
                except Unusable:
                    self._note_time(records[max(index - 20, 0) : index])
                    # The parser judges a line that lacks anything but its time.
                    self._skip(position.lines + index + 1, may_be_drift=record.timestamp is None)
            self._note_time(records)
        else:
            for number, line in enumerate(io.BytesIO(block), position.lines + 1):
                if not line.isspace() and self._add_line(line):
                    self._skip(number, may_be_drift=_is_whole_json(line))
        position.lines += lines
        position.read_to += len(block)

    def _skip(self, number: int, may_be_drift: bool) -> None:
        """A crash tears some lines. If many whole lines are lost, or every line, the format is not understood."""
        position = self._position
        position.note_skipped(number, self._last_time)
        if position.skipped_lines >= max(_MANY_LOST_LINES, number * (_LARGE_LOST_SHARE if may_be_drift else 1)):
            for at in filter(None, (position.skipped_from, position.skipped_to)):
                position.note_drift("steps", at)

    def _add_line(self, line: bytes | bytearray) -> bool:
        """Adds the line's whole records, and returns whether it lost anything."""
        records, lost = self._parser.decoder.recover(line)
        for record in records:
            try:
                self._parser.add(record)
            except Unusable:
                lost = True
        self._note_time(records)
        return lost

    def _note_time(self, records: list[Any]) -> None:
        for record in reversed(records):
            if if_sane(record.timestamp):
                self._last_time = record.timestamp
                return

    def _read_open_line(self, file: BinaryIO, start: bytes) -> bytes | bytearray | None:
        """Reads on in a line whose newline is not in sight. If the file ends first, returns that last line."""
        if len(start) < _LONG_LINE:
            return start
        line, size, chunk = ShortenedLine(), len(start), start
        line.extend(start)
        while not chunk.endswith(b"\n") and (chunk := file.readline(_LONG_LINE)):
            size += len(chunk)
            line.extend(chunk)
        too_long = size > LINE_LIMIT or line.overflowed
        if not chunk:
            return b"" if too_long else line.text()
        position = self._position
        position.lines += 1
        position.read_to += size
        position.oversized_lines += size > LINE_LIMIT
        if too_long or self._add_line(line.text()):
            position.note_skipped(position.lines, self._last_time)
        return None


def _is_whole_json(line: bytes) -> bool:
    try:
        msgspec.json.decode(line, type=msgspec.Raw)
    except DECODE_ERRORS:
        return False
    return True


def _fingerprint(file: BinaryIO, end: int) -> int:
    """Of the bytes at the start and before `end`, which a rewrite would change. Leaves the file at `end`."""
    size = min(end, SAMPLE_BYTES)
    file.seek(0)
    head = file.read(size)
    file.seek(end - size)
    return key(head + file.read(size))
