"""The verdict on one seat or on several, with the figures that its sentence needs."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Literal

from seatmeter.db.database import Connection
from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate, mix
from seatmeter.reports.compare.units import SeatPeriod, SeatUnits
from seatmeter.reports.compare.verdict import Judgement, Move, Verdict, judge
from seatmeter.reports.compare.windows import Windows, days_in
from seatmeter.reports.costs.totals import is_priced_enough, steps_between
from seatmeter.reports.layout.words import growth, ratio
from seatmeter.reports.periods import Period, shift

Lack = Literal["coverage", "prices", "units_before", "units_after", "common_seat", "cost"]


@dataclass(frozen=True)
class Assessment:
    """`lacks` says why it is too early. `usd_a_week` is negative for a saving.

    `is_matched` says that the verdict and the dollars rest on matched steps, since all steps together were unclear.
    """

    verdict: Verdict
    cost_per_working_step: Estimate
    usd_a_week: float | None
    cost_per_working_wake_up: Move
    working_steps: Move
    context_per_step: Move
    baseline: Period
    units_before: int
    units_after: int
    lacks: Lack | None
    more_days_needed: int | None
    cost_per_matched_step: Estimate
    is_matched: bool

    @property
    def deciding(self) -> Estimate:
        return self.cost_per_matched_step if self.is_matched else self.cost_per_working_step


def assess(seats: Sequence[SeatUnits], windows: Windows, weeks_after: float, is_seen: bool) -> Assessment:
    """`weeks_after` is how many weeks of work the time after holds. Work that was not fully seen gets no verdict."""
    priced = [seat for seat in seats if not lacks_prices([seat])]
    unpriced = lacks_prices(seats) or bool(seats and not priced)
    judged = seats if unpriced else priced
    judgement = judge([seat.pair for seat in judged])
    if unpriced or not is_seen:
        figures = judgement.cost_per_working_step._replace(change=None, low=None, high=None)
        judgement = replace(
            judgement,
            verdict="too_early",
            cost_per_working_step=figures,
            cost_per_working_wake_up=Move(),
            cost_per_matched_step=Estimate(),
            is_matched=False,
        )
    cost = judgement.cost_per_working_step
    weights = mix([seat.pair for seat in judged])
    compared = [seat for seat, weight in zip(judged, weights, strict=True) if weight]
    steps_a_week = ratio(sum(float(seat.after.units.working_steps.sum()) for seat in compared), weeks_after)
    worth = None
    change = (judgement.cost_per_matched_step if judgement.is_matched else cost).change
    if change is not None and cost.before and steps_a_week:
        worth = cost.before * change * steps_a_week
    before, after = [seat.before for seat in seats], [seat.after for seat in seats]
    baseline = min((seat.baseline.period for seat in compared), key=lambda period: period.start, default=windows.before)
    lacks = "coverage" if not is_seen else "prices" if unpriced else _lack(judgement, bool(compared))
    return Assessment(
        judgement.verdict,
        cost,
        worth,
        judgement.cost_per_working_wake_up,
        _working_steps(before, after, is_seen),
        Move.of(_context_per_step(before), _context_per_step(after)),
        baseline,
        judgement.units_before,
        judgement.units_after,
        lacks,
        _more_days(judgement, baseline, windows) if lacks == "units_after" else None,
        judgement.cost_per_matched_step,
        judgement.is_matched,
    )


def lacks_prices(seats: Sequence[SeatUnits]) -> bool:
    return not all(
        is_priced_enough(sum(part.steps for part in side), sum(part.unpriced_steps for part in side))
        for side in ([seat.baseline for seat in seats], [seat.after for seat in seats])
    )


def weeks_of_work(db: Connection, windows: Windows, zone: tzinfo) -> float:
    """How many weeks the time after stands for. Monday to Friday is nearly a whole week's work."""
    days = days_in(windows.after)
    if 0 < days < 6.9:
        a_week_ago = windows.after.shifted(-7, zone)
        part, whole = (
            steps_between(db, a_week_ago.start, end) for end in (a_week_ago.end, shift(a_week_ago.start, 7, zone))
        )
        # A week that was not worked throughout says nothing about the rhythm of one that is.
        if whole and 0.5 <= part / whole / (days / 7) <= 2:
            return part / whole
    return days / 7


def _working_steps(before: Sequence[SeatPeriod], after: Sequence[SeatPeriod], is_seen: bool) -> Move:
    """The change is in steps a day, since ranges may differ in length."""
    counts = [sum(int(part.units.working_steps.sum()) for part in side) for side in (before, after)]
    paces = [sum(part.units.steps_a_day for part in side) for side in (before, after)]
    return Move(counts[0], counts[1], growth(*paces) if is_seen else None)


def _context_per_step(side: Sequence[SeatPeriod]) -> float | None:
    return ratio(sum(part.context_tokens for part in side), sum(part.steps for part in side))


def _lack(judgement: Judgement, has_common_seat: bool) -> Lack | None:
    if judgement.verdict != "too_early":
        return None
    if judgement.units_before and judgement.units_after and not has_common_seat:
        return "common_seat"
    # The baseline is only extended once there is work after the change to set against it.
    if judgement.units_after and judgement.units_before < FEWEST_UNITS:
        return "units_before"
    return "units_after" if judgement.units_after < FEWEST_UNITS else "cost"


def _more_days(judgement: Judgement, baseline: Period, windows: Windows) -> int | None:
    """How long to wait for enough units. None if that time has already passed."""
    after = windows.after
    # The first unit may be one that was under way, so it shows no pace.
    if judgement.units_after > 1:
        days_a_unit = days_in(after) / (judgement.units_after - 1)
    elif judgement.units_before:
        days_a_unit = max(days_in(baseline) / judgement.units_before, days_in(after))
    else:
        return None
    to_wait = (FEWEST_UNITS - judgement.units_after) * days_a_unit - windows.days_since
    return math.ceil(to_wait) if to_wait > 0 else None
