"""The one set of figures that `compare` lays out as a table, JSON, CSV, PDF and mail."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment, assess, weeks_of_work
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.result import ChangeResult, change_result, in_scope
from seatmeter.reports.compare.units import read_units
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.costs.comparison import Comparison, Pair, Work, compare_costs, compare_periods
from seatmeter.reports.costs.gaps import Gap, other_gaps, silent_machines
from seatmeter.reports.lookup.seats import require_seat

PER_UNIT = ("cost_per_step", "context_per_step", "cost_per_wake_up", "steps_per_wake_up")


@dataclass(frozen=True)
class SeatResult:
    """`is_control` marks a seat that a change to another did not touch."""

    pair: Pair
    assessment: Assessment
    is_control: bool

    def as_json(self) -> dict[str, Any]:
        return {"seat": self.pair.name, **_figures(self.pair, self.assessment), "is_control": self.is_control}


@dataclass(frozen=True)
class BeforeAfter:
    """`comparison` and `result` are the team's, or one seat's. `seats` may hold the others beside it."""

    change: Change | None
    windows: Windows
    comparison: Comparison
    result: ChangeResult
    seats: list[SeatResult]
    silent: list[Gap]
    gaps: list[Gap]

    def as_json(self) -> dict[str, Any]:
        result, breakdown = self.result, self.comparison.breakdown
        detailed = {pair.name for pair in self.comparison.seats}
        return {
            **_figures(self.comparison.team, result.assessment),
            "sentence": result.sentence,
            "seat": result.seat,
            "change": self.change,
            "periods": {"before": self.windows.before, "after": self.windows.after},
            "running": self.windows.running,
            "control": result.control and {"seats": result.control_seats, **vars(result.control)},
            "also_moved": result.also_moved,
            "gaps": [*self.silent, *self.gaps],
            "seats": [
                seat.as_json() | (breakdown.step_for_step(seat.pair.name) if seat.pair.name in detailed else {})
                for seat in self.seats
            ],
        }


def before_after(
    db: Connection, windows: Windows, change: Change | None, only: str | None, now: datetime, zone: tzinfo
) -> BeforeAfter:
    """The verdict is on the seat `only`, else on the change's seat, else on the team."""
    seat = only if only is not None else change.seat if change else None
    require_seat(db, seat)
    comparison = compare_periods(db, windows.before, windows.after, seat=seat)
    pairs = comparison.seats
    if seat != only:
        everyone = compare_costs(db, windows.before, windows.after).seats
        pairs = sorted(everyone, key=lambda pair: pair.name != seat)
    units, weeks = read_units(db, windows, zone), weeks_of_work(db, windows, zone)
    result = change_result(db, units, windows, seat, change, zone)
    return BeforeAfter(
        change,
        windows,
        comparison,
        result,
        [
            SeatResult(pair, assess(in_scope(units, pair.name), windows, weeks), pair.name in result.control_seats)
            for pair in pairs
        ],
        silent_machines(db, windows.after, now, zone),
        other_gaps(db, comparison),
    )


def _figures(pair: Pair, assessment: Assessment) -> dict[str, Any]:
    return vars(assessment) | {
        "before": _side(pair.before),
        "after": _side(pair.after),
        "bridge": pair.bridge,
    }


def _side(work: Work) -> dict[str, Any]:
    return work.as_json() | {name: getattr(work, name) for name in ("wake_ups", *PER_UNIT)}
