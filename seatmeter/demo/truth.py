"""What the generator knows to be true of the files that it wrote."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta, tzinfo
from pathlib import Path
from typing import NamedTuple


class TrueStep(NamedTuple):
    time: datetime
    seat: str
    machine: str
    model: str
    input_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    output_tokens: int
    one_hour_cache: bool


@dataclass(frozen=True)
class TrueTotals:
    steps: int
    input_tokens: int
    cache_read_tokens: int
    cache_write_tokens: int
    output_tokens: int

    @classmethod
    def of(cls, steps: Sequence[TrueStep]) -> "TrueTotals":
        return cls(
            steps=len(steps),
            input_tokens=sum(step.input_tokens for step in steps),
            cache_read_tokens=sum(step.cache_read_tokens for step in steps),
            cache_write_tokens=sum(step.cache_write_tokens for step in steps),
            output_tokens=sum(step.output_tokens for step in steps),
        )


@dataclass(frozen=True)
class TrueChange:
    at: datetime
    text: str
    seat: str


@dataclass
class Truth:
    """Runs that left an empty file count under `reported_only_*` and nowhere else."""

    zone: tzinfo | None
    machines: dict[str, Path] = field(default_factory=dict)
    change: TrueChange | None = None
    steps: list[TrueStep] = field(default_factory=list, repr=False)
    wakeups_by_trigger: Counter[str] = field(default_factory=Counter)
    idle_wakeups: int = 0
    rebuilds: int = 0
    compactions: int = 0
    reported_only_runs: int = 0
    reported_only_tokens: int = 0

    @property
    def total(self) -> TrueTotals:
        return TrueTotals.of(self.steps)

    @property
    def by_seat_week(self) -> dict[tuple[str, date], TrueTotals]:
        groups = defaultdict(list)
        for step in self.steps:
            groups[step.seat, first_day_of_week(step.time.astimezone(self.zone).date())].append(step)
        return {key: TrueTotals.of(steps) for key, steps in groups.items()}


def first_day_of_week(day: date) -> date:
    return day - timedelta(days=day.weekday())
