"""Recovers the whole records from a line that the decoder refused, or that is very long."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from seatmeter.etl.runtimes.claude_code.records import Record

_DECODER = msgspec.json.Decoder(Record)
decode_lines = _DECODER.decode_lines
DECODE_ERRORS = (ValueError, RecursionError)

_MOST_ODD_FIELDS = 50
_KEPT_OF_A_STRING = 4096

_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)
_RECORD_START = re.compile(r'\{\s*"')
_BLANK = re.compile(r"(?:\s|\xef\xbb\xbf)*")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BETWEEN_ESCAPES = re.compile(rb"[^\\]{6}|\\[^\\u]")
_ERROR_PATH = re.compile(r" - at `\$(.*)`$")
_NEEDED_FIELD = re.compile(r"(?:\.data\.message)?\.(?:timestamp|message\.usage.*_tokens)")


def recover(line: bytes) -> tuple[list[Record], bool]:
    """The line's whole records, and whether anything was lost."""
    if record := _lenient(line):
        return [record], False
    records, lost = [], False
    for piece in _pieces(line):
        if piece and (record := _lenient(piece)):
            records.append(record)
        else:
            lost = True
    return records, lost


def shorten(line: bytes) -> bytes:
    """Cuts the middle out of each huge string, which decoding could blow up to five times its size."""
    kept, done = [], 0
    for string in _STRING.finditer(line):
        start, end = string.span()
        if end - start > 16 * _KEPT_OF_A_STRING:
            head = _BETWEEN_ESCAPES.search(line, start + _KEPT_OF_A_STRING, end - 1)
            tail = _BETWEEN_ESCAPES.search(line, end - _KEPT_OF_A_STRING, end - 1)
            kept.append(line[done : head.end() if head else start + 1])
            done = tail.end() if tail else end - 1
    return b"".join([*kept, line[done:]])


def _lenient(piece: bytes) -> Record | None:
    """The record, less any field of a shape that we do not know. None if a time or a count is bad."""
    with suppress(*DECODE_ERRORS):
        return _DECODER.decode(piece)
    try:
        mended = _LONE_SURROGATE.sub(lambda match: match[1] or b"?", piece)
        fields = msgspec.json.decode(mended.decode(errors="replace"))
    except DECODE_ERRORS:
        return None
    for _ in range(_MOST_ODD_FIELDS):
        try:
            return msgspec.convert(fields, Record, strict=False)
        except RecursionError:
            break
        except msgspec.ValidationError as error:
            path = _ERROR_PATH.search(str(error))
            if not path or _NEEDED_FIELD.fullmatch(path[1]):
                break
            _drop(fields, path[1].partition("[...]")[0])
    return None


def _drop(fields: Any, path: str) -> None:
    *parents, last = [int(index) if index else key for key, index in re.findall(r"\.(\w+)|\[(\d+)]", path)]
    for parent in parents:
        fields = fields[parent]
    del fields[last]


def _pieces(line: bytes) -> Iterator[bytes | None]:
    """Each whole record of the line, and None for each stretch that is none."""
    # JSON's structure is ASCII, so Latin-1 finds it with offsets that are those of the bytes.
    text = line.decode("latin-1")
    scan = json.JSONDecoder(strict=False).raw_decode
    # Each failed try costs as much as the line up to it, so a budget keeps this linear.
    budget = 8 * len(text) + 10_000_000
    done = position = 0
    while budget > 0 and (opening := _RECORD_START.search(text, position)):
        start = opening.start()
        try:
            value, position = scan(text, start)
        except DECODE_ERRORS as error:
            budget -= getattr(error, "pos", len(text)) + 1000
            position = start + 1
            continue
        follows_damage = not _BLANK.fullmatch(text, done, start)
        # The insides of a torn record are whole objects too, but they name no session.
        if not follows_damage or ("type" in value and "sessionId" in value):
            if follows_damage:
                yield None
            yield line[start:position]
            done = position
    if not _BLANK.fullmatch(text, done):
        yield None
