"""The sums that every output shares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, fields
from datetime import datetime
from operator import attrgetter
from typing import Any, Self, TypeVar

from seatmeter.db.database import Connection, stream
from seatmeter.reports.layout.words import ratio

Row = TypeVar("Row")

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


def with_others(rows: list[Row], most: int, sum_of: Callable[[str, Sequence[Row]], Row]) -> list[Row]:
    """At most this many rows, the last being all the others."""
    if len(rows) <= most:
        return rows
    return [*rows[: most - 1], sum_of(f"{len(rows) - most + 1} others", rows[most - 1 :])]


def totals_by(
    db: Connection, since: datetime | None, until: datetime | None, by: Sequence[str]
) -> AbstractContextManager[Iterator[Any]]:
    """Rows of the `totals` function: times and bands in their order, then the dearest first."""
    return stream(
        db,
        """select * from totals(
            coalesce(%s::timestamptz, '-infinity'), coalesce(%s::timestamptz, 'infinity'), %s::text[]
        ) as t
        order by
            week, day, substring(position, '[0-9]+')::integer, substring(context_size, '[0-9]+')::integer,
            round(cost_usd::numeric, 6) desc, t""",
        [since, until, list(by)],
    )


def steps_between(db: Connection, since: datetime, until: datetime) -> int:
    with totals_by(db, since, until, []) as rows:
        return Totals.of(rows).steps
