"""Each seat's units before and after, read from the database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any

import numpy as np

from seatmeter.db.database import Connection
from seatmeter.reports.compare.jackknife import FEWEST_UNITS, UnitPair, Units
from seatmeter.reports.compare.verdict import choose_baseline
from seatmeter.reports.compare.windows import Windows, days_in
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class SeatPeriod:
    """One seat in one period."""

    period: Period
    units: Units
    steps: int
    unpriced_steps: int
    context_tokens: int


@dataclass(frozen=True)
class SeatUnits:
    """`baseline` is `before`, or reaches further back where that has too few units."""

    seat: str
    before: SeatPeriod
    baseline: SeatPeriod
    after: SeatPeriod

    @property
    def pair(self) -> UnitPair:
        return UnitPair(self.baseline.units, self.after.units)


def read_units(db: Connection, windows: Windows, zone: tzinfo) -> list[SeatUnits]:
    priced_at = windows.after.end - timedelta(microseconds=1)
    before_rows = _rows(db, [windows.before], priced_at)
    after_rows = _rows(db, [windows.after], priced_at)
    seats = sorted({seat for seat, _ in (*before_rows, *after_rows)})
    after = {seat: _seat_period(after_rows, seat, windows.after) for seat in seats}
    baselines = {seat: [_seat_period(before_rows, seat, windows.before)] for seat in seats}
    thin = [s for s in seats if after[s].units.working and baselines[s][0].units.working < FEWEST_UNITS]
    if thin and (longer := windows.longer_baselines(zone)):
        rows = _rows(db, longer, priced_at, thin)
        for seat in thin:
            baselines[seat] += [_seat_period(rows, seat, period) for period in longer]
    return [
        SeatUnits(seat, tried[0], tried[choose_baseline([each.units for each in tried])], after[seat])
        for seat, tried in baselines.items()
    ]


_Rows = dict[tuple[str, datetime], list[Any]]


def _rows(db: Connection, periods: Sequence[Period], priced_at: datetime, seats: list[str] | None = None) -> _Rows:
    """Units by seat and start, for periods that end together."""
    rows: _Rows = defaultdict(list)
    for row in db.execute(
        "select * from verdict_units(%s::timestamptz[], %s, %s, %s::text[]) order by context, cycle",
        [sorted(period.start for period in periods), periods[0].end, priced_at, seats],
    ):
        rows[row.seat, row.start].append(row)
    return rows


def _seat_period(rows: _Rows, seat: str, period: Period) -> SeatPeriod:
    own = rows.get((seat, period.start), [])
    figures = np.array([(r.cost_usd, r.working_steps, r.working_wake_ups) for r in own], float).reshape(-1, 3)
    matches = np.array([(n, *match) for n, r in enumerate(own) for match in r.matches or ()], float).reshape(-1, 6)
    return SeatPeriod(
        period,
        Units(figures[:, 0], figures[:, 1], figures[:, 2], days_in(period) or 1, matches),
        sum(row.steps for row in own),
        sum(row.unpriced_steps for row in own),
        sum(row.context_tokens for row in own),
    )
