"""The one set of figures that `compare` lays out as a table, JSON, CSV, PDF and mail."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.basis import read_basis
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.compare.result import ChangeResult, change_result, pair_as_json
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.costs.comparison import compare_costs, compare_periods
from seatmeter.reports.costs.gaps import Gap, other_gaps
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.lookup.filters import require_stored


@dataclass(frozen=True)
class SeatResult:
    """`is_control` marks a seat that a change to another did not touch."""

    pair: Pair
    assessment: Assessment
    is_control: bool

    def as_json(self) -> dict[str, Any]:
        return {"seat": self.pair.name, **pair_as_json(self.pair, self.assessment), "is_control": self.is_control}


@dataclass(frozen=True)
class BeforeAfter:
    """`result` is the team's, or one seat's. `seats` may hold the others beside it."""

    result: ChangeResult
    seats: list[SeatResult]
    gaps: list[Gap]

    def as_json(self) -> dict[str, Any]:
        comparison, figures = self.result.comparison, self.result.as_json()
        details = {pair.name: comparison.breakdown.step_for_step(pair.name) for pair in comparison.seats}
        return figures | {
            "gaps": [*figures["gaps"], *self.gaps],
            "seats": [seat.as_json() | details.get(seat.pair.name, {}) for seat in self.seats],
        }


def before_after(
    db: Connection, windows: Windows, change: Change | None, only: str | None, now: datetime, zone: tzinfo
) -> BeforeAfter:
    """The verdict is on the seat `only`, else on the change's seat, else on the team."""
    seat = only if only is not None else change.seat if change else None
    require_stored(db, "seat", seat)
    comparison = compare_periods(db, windows.before, windows.after, seat=seat)
    pairs = comparison.seats
    if seat != only:
        everyone = compare_costs(db, windows.before, windows.after).seats
        pairs = sorted(everyone, key=lambda pair: pair.name != seat)
    basis = read_basis(db, windows, now, zone)
    setups = Setups.read(db, windows.after, zone, None if seat is None else [seat])
    result = change_result(db, basis, comparison, seat, change, setups)
    seats = [SeatResult(pair, basis.assess([pair.name]), pair.name in result.control_seats) for pair in pairs]
    return BeforeAfter(result, seats, other_gaps(db, comparison))
