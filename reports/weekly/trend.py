"""Eight weeks of cost, for the team and each seat."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, timedelta, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.totals import Sums
from seatmeter.reports.periods import Period, shift

WEEKS = 8


@dataclass(frozen=True)
class WeekCost(Sums):
    steps: int = 0
    cost_usd: float = 0


@dataclass(frozen=True)
class Trend:
    weeks: dict[date, dict[str, WeekCost]]

    def totals(self, seats: Collection[str] | None = None) -> dict[date, WeekCost]:
        return {
            monday: WeekCost.of(sums for seat, sums in rows.items() if seats is None or seat in seats)
            for monday, rows in self.weeks.items()
        }

    def of_seats(self, seats: Collection[str]) -> "Trend":
        return Trend({monday: {s: rows[s] for s in rows if s in seats} for monday, rows in self.weeks.items()})

    def costs(self, seats: Collection[str] | None = None) -> list[float]:
        return [totals.cost_usd for totals in self.totals(seats).values()]

    @property
    def active_weeks(self) -> int:
        return sum(map(bool, self.weeks.values()))

    def as_json(self) -> list[dict[str, Any]]:
        return [{"week": monday, **vars(totals)} for monday, totals in self.totals().items()]


def span_of(week: Period, zone: tzinfo) -> Period:
    return Period(shift(week.start, -7 * (WEEKS - 1), zone), week.end)


def read_trend(db: Connection, comparison: Comparison, zone: tzinfo) -> Trend:
    """The weeks up to the later period's. That one may be running, so its figures are the comparison's."""
    after = comparison.after
    monday = after.start.astimezone(zone).date()
    weeks: dict[date, dict[str, WeekCost]] = {monday - timedelta(weeks=back): {} for back in reversed(range(WEEKS))}
    weeks[monday] = {seat.name: WeekCost.of([seat.after]) for seat in comparison.seats if seat.after.steps}
    for row in db.execute(
        """select week_start, seat, sum(steps)::bigint as steps, coalesce(sum(cost_usd), 0) as cost_usd
        from daily_charge where at >= %s and at < %s group by week_start, seat""",
        [span_of(after, zone).start, after.start],
    ):
        weeks[row.week_start][row.seat] = WeekCost.of([row])
    return Trend(weeks)
