"""Decodes lines into records, and recovers the whole records from a line that is damaged or very long."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, Generic, TypeVar

import msgspec

Record = TypeVar("Record")

DECODE_ERRORS = (ValueError, RecursionError)

_MOST_ODD_FIELDS = 50
_KEPT_OF_A_STRING = 4096
# These two bound the memory for a huge line that is not mostly long strings. Mending one takes several copies of it.
_MOST_KEPT_OF_A_LINE = 192 << 20
_LONGEST_MENDED = 32 << 20

_LONE_SURROGATE = re.compile(rb"(\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})|\\ud[89a-f][0-9a-f]{2}", re.IGNORECASE)
_NUL_RUN = re.compile(b"\0\0+")
_RECORD_START = re.compile(r'\{\s*"')
_BLANK = re.compile(r"(?:\s|\xef\xbb\xbf)*")
_STRING = re.compile(rb'"(?:[^"\\]++|\\.)*+(")?', re.DOTALL)
_BETWEEN_ESCAPES = re.compile(rb"[^\\]{6}|\\[^\\u]")
_ERROR_PATH = re.compile(r" - at `\$(.*)`$")


class LineDecoder(Generic[Record]):
    """Decodes one runtime's lines.

    A field of an unexpected shape is dropped, unless its path (such as `.message.usage`) matches `needed`.
    The insides of a torn record are whole objects too, so after damage only those that pass `is_record` count.
    """

    def __init__(
        self, record: type[Record], needed: str = "", is_record: Callable[[dict[str, Any]], bool] = lambda _: False
    ) -> None:
        self._needed = re.compile(needed)
        self._is_record = is_record
        self._decoder = msgspec.json.Decoder(record)
        # This one also takes a count that is written as "7" or 7.0.
        self._lax_decoder = msgspec.json.Decoder(record, strict=False)
        self.decode_lines = self._decoder.decode_lines

    def recover(self, line: bytes | bytearray) -> tuple[list[Record], bool]:
        """The line's whole records, and whether anything was lost."""
        if (record := self.decode(line)) is not None:
            return [record], False
        if len(line) > _LONGEST_MENDED:
            return [], True
        records, lost = [], False
        for piece in _pieces(bytes(line), self._is_record):
            if piece and (record := self.decode(piece)) is not None:
                records.append(record)
            else:
                lost = True
        return records, lost

    def decode(self, piece: bytes | bytearray | msgspec.Raw) -> Record | None:
        """One record, less any field of an unexpected shape. None if it is not whole, or a needed field is bad."""
        try:
            return self._decoder.decode(piece)
        except DECODE_ERRORS:
            if len(piece) > _LONGEST_MENDED:
                return None
            piece = bytes(piece)
        try:
            mended = _LONE_SURROGATE.sub(lambda match: match[1] or b"?", piece).decode(errors="replace")
            fields = msgspec.json.decode(mended)
            for _ in range(_MOST_ODD_FIELDS):
                try:
                    return self._lax_decoder.decode(mended)
                except msgspec.ValidationError as error:
                    path = _ERROR_PATH.search(str(error))
                    if not path or self._needed.fullmatch(path[1]):
                        break
                    _drop(fields, path[1].partition("[...]")[0])
                    mended = msgspec.json.encode(fields).decode()
        except (*DECODE_ERRORS, LookupError, TypeError):
            pass
        return None


class ShortenedLine:
    """Collects a very long line, less the middle of each huge string, so that it never has to be held whole."""

    def __init__(self) -> None:
        self.overflowed = False
        self._settled = bytearray()
        self._open_string = b""

    def extend(self, chunk: bytes) -> None:
        if self.overflowed:
            return
        text, done = self._open_string + _NUL_RUN.sub(b"\0", chunk), 0
        self._open_string = b""
        for string in _STRING.finditer(text):
            start, end = string.span()
            closed = string[1] is not None
            if closed and end - start <= 16 * _KEPT_OF_A_STRING:
                continue
            self._settled += text[done:start]
            kept, done = _without_middle(text, start, end - closed), end - closed
            if closed:
                self._settled += kept
            else:
                self._open_string, done = kept + text[end:], len(text)
        self._settled += text[done:]
        self.overflowed = len(self._settled) > _MOST_KEPT_OF_A_LINE

    def text(self) -> bytearray:
        self._settled += self._open_string
        self._open_string = b""
        return self._settled


def _without_middle(text: bytes, start: int, end: int) -> bytes:
    """The string from its opening quote at `start`, cut where no escape is split."""
    if end - start <= 16 * _KEPT_OF_A_STRING:
        return text[start:end]
    head = _BETWEEN_ESCAPES.search(text, start + _KEPT_OF_A_STRING, start + 2 * _KEPT_OF_A_STRING)
    tail = _BETWEEN_ESCAPES.search(text, end - _KEPT_OF_A_STRING, end)
    return text[start : head.end() if head else start + 1] + text[tail.end() if tail else end : end]


def _drop(fields: Any, path: str) -> None:
    *parents, last = [int(index) if index else key for key, index in re.findall(r"\.(\w+)|\[(\d+)]", path)]
    for parent in parents:
        fields = fields[parent]
    del fields[last]


def _pieces(line: bytes, is_record: Callable[[dict[str, Any]], bool]) -> Iterator[bytes | None]:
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
        if not follows_damage or is_record(value):
            if follows_damage:
                yield None
            yield line[start:position]
            done = position
    if not _BLANK.fullmatch(text, done):
        yield None
