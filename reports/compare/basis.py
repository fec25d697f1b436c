"""All that a verdict rests on, read once for the team, its seats and the control."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment, assess, weeks_of_work
from seatmeter.reports.compare.units import SeatUnits, read_units
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.costs.gaps import Gap, unseen_gaps
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Basis:
    """Where a method takes seats, None stands for the team."""

    windows: Windows
    units: list[SeatUnits]
    weeks_after: float
    # What was not seen of either period, with the seats that work on that machine.
    gaps: dict[Gap, set[str]]
    # Work that is missing from the earlier period cannot look like a saving, so not every gap rules out a verdict.
    grave_gaps: set[Gap]

    def units_of(self, seats: Collection[str] | None) -> list[SeatUnits]:
        return [each for each in self.units if seats is None or each.seat in seats]

    def gaps_of(self, seats: Collection[str] | None) -> list[Gap]:
        return [gap for gap, touched in self.gaps.items() if seats is None or touched.intersection(seats)]

    def assess(self, seats: Collection[str] | None) -> Assessment:
        is_seen = self.grave_gaps.isdisjoint(self.gaps_of(seats))
        return assess(self.units_of(seats), self.windows, self.weeks_after, is_seen)


def read_basis(db: Connection, windows: Windows, now: datetime, zone: tzinfo) -> Basis:
    both = Period(windows.before.start, windows.after.end)
    before, after = (unseen_gaps(db, period, now, zone, both) for period in (windows.before, windows.after))
    gaps = {
        gap: {row.seat for row in db.execute("select distinct seat from context where machine = %s", [gap.machine])}
        for gap in (*after, *before)
    }
    # Steps in a format that is not understood may be counted at no cost.
    grave = {*after, *(gap for gap in before if gap.kind == "drift")}
    return Basis(windows, read_units(db, windows, zone), weeks_of_work(db, windows, zone), gaps, grave)
