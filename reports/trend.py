"""Eight weeks of cost, for the team and each seat."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from typing import Any

from reports.periods import Period, shift
from reports.totals import Totals, totals_by
from sql.database import Connection

WEEKS = 8


@dataclass(frozen=True)
class Trend:
    weeks: dict[date, list[Any]]

    def totals(self, seats: Collection[str] | None = None) -> dict[date, Totals]:
        return {
            monday: Totals.of(row for row in rows if seats is None or row.seat in seats)
            for monday, rows in self.weeks.items()
        }

    def costs(self, seats: Collection[str] | None = None) -> list[float]:
        return [totals.cost_usd for totals in self.totals(seats).values()]

    @property
    def active_weeks(self) -> int:
        return sum(map(bool, self.weeks.values()))

    def as_json(self) -> list[dict[str, Any]]:
        return [{"week": monday, **totals.as_json()} for monday, totals in self.totals().items()]


def span_of(week: Period, zone: tzinfo) -> Period:
    return Period(shift(week.start, -7 * (WEEKS - 1), zone), week.end)


def read_trend(db: Connection, week: Period, zone: tzinfo) -> Trend:
    monday = week.start.astimezone(zone).date()
    weeks: dict[date, list[Any]] = {monday - timedelta(weeks=back): [] for back in reversed(range(WEEKS))}
    with totals_by(db, span_of(week, zone).start, week.end, ["seat", "week"]) as rows:
        for row in rows:
            weeks[row.week].append(row)
    return Trend(weeks)
