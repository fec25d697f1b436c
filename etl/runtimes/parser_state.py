"""Stores what a parser remembers beside its file's read position, and keeps its collections within bounds."""

from collections import Counter
from typing import TypeVar

import msgspec

from seatmeter.etl.rows.without_names import without_names

State = TypeVar("State", bound=msgspec.Struct)
Key = TypeVar("Key")
Value = TypeVar("Value")
# A piece of intake: its length and its label.
Piece = tuple[int, str]

_MOST = 200
_LONGEST_PIECE = 999_999_999


def load_state(stored: str, kind: type[State]) -> State:
    return msgspec.json.decode(stored or "{}", type=kind)


def dump_state(state: msgspec.Struct) -> str:
    return msgspec.json.encode(state).decode()


def cleared_state(stored: str, kind: type[msgspec.Struct]) -> str:
    """The state as it may be stored for a private folder."""
    return dump_state(without_names(load_state(stored, kind)))


def add_piece(pieces: list[Piece], chars: int, label: str) -> None:
    """Past a bound, pieces with one label are summed."""
    if chars:
        pieces.append((chars, label))
    if len(pieces) > _MOST:
        sums: Counter[str] = Counter()
        for length, name in pieces:
            sums[name] += length
        pieces[:] = [(length, name) for name, length in sums.most_common(_MOST // 2)]


def as_intake(pieces: list[Piece]) -> str:
    return "\n".join([f"{min(chars, _LONGEST_PIECE)}\t{label}" for chars, label in pieces])


def remember(memory: dict[Key, Value], key: Key, value: Value, most: int = _MOST) -> None:
    """Adds an entry, and forgets the oldest if there are too many. An interrupted call never gets its result."""
    memory[key] = value
    if len(memory) > most:
        del memory[next(iter(memory))]
