"""Follows each of last week's findings by its own measure, allowing for how much work was done."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from seatmeter.reports.advice.policies.policy import Remedy
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.layout import words

# Weeks differ by about this factor with nothing changed, in a measure as in the amount of work.
_USUAL_DRIFT = 1.3


class Measured(NamedTuple):
    """What a policy alone would have saved one seat in a week, and how many steps the seat took."""

    policy: str
    seat: str
    usd: float
    steps: int


@dataclass(frozen=True)
class FollowedUp:
    """`weeks` holds each seat's figures before and after."""

    measure: str
    weeks: list[tuple[Measured, Measured]]

    @property
    def before_usd(self) -> float:
        return sum(before.usd for before, _ in self.weeks)

    @property
    def after_usd(self) -> float:
        return sum(after.usd for _, after in self.weeks)

    @property
    def expected_usd(self) -> float:
        """What this week's steps would have come to at last week's rate."""
        return sum(before.usd * after.steps / before.steps for before, after in self.weeks)

    @property
    def has_moved(self) -> bool:
        return not _is_near(self.after_usd, self.expected_usd)

    def phrase(self, alone: bool) -> str:
        """It names its seats, since this week's finding of the same name can be about others."""
        dearest_first = [before.seat for before, _ in sorted(self.weeks, key=lambda pair: -pair[0].usd)]
        what = self.measure if alone else f"{self.measure} ({words.seats(dearest_first)})"
        before, after, expected = map(words.rough_usd, (self.before_usd, self.after_usd, self.expected_usd))
        if _is_near(self.expected_usd, self.before_usd):
            if not self.has_moved:
                return f"{what} changed little ({before}, now {after})"
            return f"{what} {'fell' if self.after_usd < self.expected_usd else 'rose'} from {before} to {after}"
        went = f"{what} went from {before} to {after}"
        if self.has_moved:
            return f"{went}, against {expected} expected for this much work"
        return f"{went}, in step with the amount of work"

    def of_seats(self, seats: Collection[str]) -> "FollowedUp":
        return FollowedUp(self.measure, [pair for pair in self.weeks if pair[0].seat in seats])

    def as_json(self) -> dict[str, Any]:
        figures = {name: getattr(self, name) for name in ("before_usd", "after_usd", "expected_usd", "measure")}
        return {"policy": self.weeks[0][0].policy, "seats": [before.seat for before, _ in self.weeks], **figures}


def measure(what_if: WhatIf, findings: Iterable[tuple[str, str]]) -> list[Measured]:
    """Each finding is a policy and a seat."""
    steps: Counter[str] = Counter()
    for cost in what_if.costs.values():
        steps[cost.seat] += cost.steps
    usd = {row["seat"]: row for row in what_if.seats}
    return [
        Measured(policy, seat, max(usd.get(seat, {}).get(f"{policy}_usd", 0), 0), steps[seat])
        for policy, seat in findings
    ]


def follow_up(earlier: Sequence[Measured], what_if: WhatIf) -> list[FollowedUp]:
    """A seat that took no step shows nothing. Those that moved most come first."""
    by_policy: dict[str, FollowedUp] = {}
    for before, after in zip(earlier, measure(what_if, (each[:2] for each in earlier)), strict=True):
        if isinstance(remedy := what_if.policies.get(before.policy), Remedy) and before.steps and after.steps:
            by_policy.setdefault(before.policy, FollowedUp(remedy.measure, [])).weeks.append((before, after))
    return sorted(by_policy.values(), key=lambda each: (not each.has_moved, -abs(each.after_usd - each.expected_usd)))


def _is_near(one: float, other: float) -> bool:
    return other / _USUAL_DRIFT <= one <= other * _USUAL_DRIFT
