"""The sums that every output shares."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Any, Self

from seatmeter.db.database import Connection, one
from seatmeter.reports.layout.words import ratio

_MOST_UNPRICED = 0.02


def is_priced_enough(steps: int, unpriced_steps: int) -> bool:
    """Whether so few steps lack a price that their cost can still be compared with another."""
    return unpriced_steps <= _MOST_UNPRICED * steps


@dataclass(frozen=True)
class Sums:
    @classmethod
    def of(cls, rows: Iterable[Any]) -> Self:
        """The sum of rows that have this class's fields."""
        rows = list(rows)
        return cls(*(sum(map(attrgetter(field.name), rows)) for field in fields(cls)))


@dataclass(frozen=True)
class Totals(Sums):
    steps: int = 0
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float = 0
    unpriced_steps: int = 0
    context_tokens: int = 0

    @property
    def cost_per_step(self) -> float | None:
        return ratio(self.cost_usd, max(self.steps - self.unpriced_steps, 0))

    @property
    def context_per_step(self) -> float | None:
        return ratio(self.context_tokens, self.steps)

    @property
    def is_unpriced(self) -> bool:
        return self.unpriced_steps > 0 and not self.cost_usd

    def as_json(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Totals) if field.name != "context_tokens"}


def steps_between(db: Connection, since: datetime, until: datetime) -> int:
    return int(one(db, "select coalesce(sum(steps), 0) as steps from charges(%s, %s)", [since, until]).steps)
