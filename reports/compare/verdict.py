"""From units to a verdict. Nothing here needs a database, so the simulation runs this same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate, UnitPair, Units, estimate, mix
from seatmeter.reports.layout.words import growth

Verdict = Literal["cheaper", "dearer", "no_clear_change", "too_early"]

# The work itself drifts from week to week by about this much.
SMALLEST_CHANGE = 0.1


class Move(NamedTuple):
    before: float | None = None
    after: float | None = None
    change: float | None = None

    @classmethod
    def of(cls, before: float | None, after: float | None) -> "Move":
        return cls(before, after, growth(before, after))


@dataclass(frozen=True)
class Judgement:
    """The wake-ups that count are those that were not idle. Their cost is all cost, as for the steps."""

    verdict: Verdict
    cost_per_working_step: Estimate
    cost_per_working_wake_up: Move
    units_before: int
    units_after: int


def choose_baseline(baselines: Sequence[Units]) -> int:
    """Of ever longer baselines, the first with enough units, or else the first that holds all there is."""
    for index, units in enumerate(baselines):
        if units.working >= FEWEST_UNITS:
            return index
    steps = [units.working_steps.sum() for units in baselines]
    return steps.index(max(steps))


def judge(seats: Sequence[UnitPair]) -> Judgement:
    weights = mix(seats)
    compared = [seat for seat, weight in zip(seats, weights, strict=True) if weight] or seats
    before, after = (sum(seat[side].working for seat in compared) for side in (0, 1))
    cost = estimate(seats)
    if min(before, after) < FEWEST_UNITS:
        cost = cost._replace(low=None, high=None)
    return Judgement(_verdict(cost), cost, _per_wake_up(seats, weights, cost), before, after)


def _verdict(cost: Estimate) -> Verdict:
    if cost.change is None or cost.low is None or cost.high is None:
        return "too_early"
    if round(abs(cost.change), 9) < SMALLEST_CHANGE or cost.low <= 0 <= cost.high:
        return "no_clear_change"
    return "cheaper" if cost.change < 0 else "dearer"


def _per_wake_up(seats: Sequence[UnitPair], weights: Sequence[float], cost: Estimate) -> Move:
    before, after = (
        sum(
            float(weight * seat[side].working_wake_ups.sum() / seat[side].working_steps.sum())
            for seat, weight in zip(seats, weights, strict=True)
            if weight
        )
        for side in (0, 1)
    )
    if not (before and after and cost.before and cost.after):
        return Move()
    return Move.of(cost.before / before, cost.after / after)
