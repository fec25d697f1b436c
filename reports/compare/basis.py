"""All that a verdict rests on, read once for the team, its seats and the control."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import cached_property

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment, assess, weeks_of_work
from seatmeter.reports.compare.units import SeatUnits, read_units
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.costs.coverage import Unseen
from seatmeter.reports.costs.gaps import Gap, as_gaps
from seatmeter.reports.costs.left_out import LeftOut, read_left_out


@dataclass(frozen=True)
class Basis:
    """Where a method takes seats, None stands for the team, less what is left out."""

    windows: Windows
    units: list[SeatUnits]
    weeks_after: float
    left_out: LeftOut

    @cached_property
    def kept_seats(self) -> set[str] | None:
        """The seats that stand for the team. It is None where all were seen, or too few."""
        steps = {each.seat: max(each.before.steps, each.after.steps) for each in self.units}
        return self.left_out.kept(steps) if self.left_out and self.left_out.leaves_enough(steps) else None

    def units_of(self, seats: Collection[str] | None) -> list[SeatUnits]:
        seats = self.kept_seats if seats is None else seats
        return [each for each in self.units if seats is None or each.seat in seats]

    def gaps_of(self, seats: Collection[str] | None) -> list[Gap]:
        return as_gaps(self._bearing_on(seats, [*self.left_out.after, *self.left_out.before]))

    def assess(self, seats: Collection[str] | None) -> Assessment:
        # Work that is missing from the earlier period cannot look like a saving, so not every gap rules out a verdict.
        # But steps in a format that is not understood may be counted at no cost.
        grave = [*self.left_out.after, *(gap for gap in self.left_out.before if gap.cause == "drift")]
        return assess(self.units_of(seats), self.windows, self.weeks_after, not self._bearing_on(seats, grave))

    def _bearing_on(self, seats: Collection[str] | None, gaps: list[Unseen]) -> list[Unseen]:
        seats = self.kept_seats if seats is None else seats
        return [gap for gap in gaps if seats is None or self.left_out.machines[gap.machine].intersection(seats)]


def read_basis(db: Connection, windows: Windows, now: datetime, zone: tzinfo) -> Basis:
    left_out = read_left_out(db, windows.before, windows.after, now, zone)
    return Basis(windows, read_units(db, windows, zone), weeks_of_work(db, windows, zone), left_out)
