"""Which seats are one reader's, and where and when those have worked."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import NamedTuple

from seatmeter.db.database import Connection


class SeatOnMachine(NamedTuple):
    seat: str
    machine: str
    first_step_at: datetime
    last_step_at: datetime


@dataclass(frozen=True)
class Owned:
    """The stored seats that match some patterns. It is false if none does."""

    patterns: Sequence[str]
    placed: Sequence[SeatOnMachine]

    @classmethod
    def among(cls, placed: Sequence[SeatOnMachine], patterns: Sequence[str]) -> "Owned":
        seats = {seat for seat in {row.seat for row in placed} if matches(seat, patterns)}
        return cls(patterns, [row for row in placed if row.seat in seats])

    def __bool__(self) -> bool:
        return bool(self.placed)

    @property
    def seats(self) -> frozenset[str]:
        return frozenset(row.seat for row in self.placed)

    @property
    def machines(self) -> frozenset[str]:
        return frozenset(row.machine for row in self.placed)


def matches(name: str, patterns: Sequence[str]) -> bool:
    return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)


def seats_on_machines(db: Connection) -> list[SeatOnMachine]:
    query = "select seat, machine, min(started_at), max(ended_at) from context where steps > 0 group by seat, machine"
    return [SeatOnMachine(*row) for row in db.execute(query)]
