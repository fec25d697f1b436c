"""From units to a verdict. Nothing here needs a database, so the simulation runs this same code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate, UnitPair, Units, estimate, mix
from seatmeter.reports.compare.matching import matched_estimate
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
    """The wake-ups that count are those that were not idle. Their cost is all cost, as for the steps.

    Only one seat has a `cost_per_matched_step`. `is_matched` says that the verdict rests on it.
    """

    verdict: Verdict
    cost_per_working_step: Estimate
    cost_per_working_wake_up: Move
    units_before: int
    units_after: int
    cost_per_matched_step: Estimate
    is_matched: bool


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
    verdict = _verdict(cost)
    matched = matched_estimate(*seats[0]) if len(seats) == 1 and verdict != "too_early" else Estimate()
    # Matching hides a change in the length of contexts, so it only decides what all steps together leave open, and
    # only in their direction.
    is_matched = (
        verdict == "no_clear_change"
        and _verdict(matched) in ("cheaper", "dearer")
        and (cost.change or 0) * (matched.change or 0) > 0
        and (cost.low or 0) <= (matched.change or 0) <= (cost.high or 0)
    )
    per_wake_up = _per_wake_up(seats, weights, cost)
    return Judgement(
        _verdict(matched) if is_matched else verdict, cost, per_wake_up, before, after, matched, is_matched
    )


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
