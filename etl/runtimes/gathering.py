"""Bounded collections for a parser's state, which is stored with each file."""

from collections import Counter
from typing import TypeVar

Value = TypeVar("Value")
# A piece of intake: its length and its label.
Piece = tuple[int, str]

_MOST = 200
_LONGEST_PIECE = 999_999_999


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


def await_result(waiting: dict[str, Value], key: str, call: Value) -> None:
    """An interrupted call never gets its result, so the oldest makes way."""
    waiting[key] = call
    if len(waiting) > _MOST:
        del waiting[next(iter(waiting))]
