"""What the changes that have lasted came to in a week. Each issued report hands them on to the next."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from seatmeter.reports.compare.noticed.figures import A_WEEK, Setups
from seatmeter.reports.compare.noticed.lasting import differ
from seatmeter.reports.compare.noticed.shifts import Shift
from seatmeter.reports.compare.noticed.stints import within
from seatmeter.reports.periods import Period

# After half a year, the way things were is no longer a choice that anyone has.
_LONGEST = 26 * A_WEEK


@dataclass(frozen=True)
class Lasting:
    """A shift that still holds, and what it added to the period's cost. A saving is negative."""

    shift: Shift
    usd: float

    def as_json(self) -> dict[str, Any]:
        told = {name: getattr(self.shift, name) for name in ("seat", "at", "before", "after")}
        return {"kind": self.shift.setting, **told, "usd": self.usd}


def lasting_changes(setups: Setups, handed_on: Iterable[Shift]) -> list[Lasting]:
    """Shifts that followed each other count as one, so a change that was undone counts for nothing."""
    period = setups.period
    # What an update did to output or to the cache has no value that would show whether it still holds.
    found = [f.shift for change in setups.changes for f in change if f.shift.setting not in ("output", "misses")]
    lanes: dict[Hashable, Shift] = {shift.lane: shift for shift in handed_on}
    for shift in sorted(found, key=lambda shift: shift.at):
        earlier = lanes.get(shift.lane)
        if earlier is None or (earlier.at < shift.at and _differ(earlier.after, shift.after)):
            lanes[shift.lane] = _joined(earlier, shift) if earlier else shift
    holding = [
        shift
        for shift in lanes.values()
        if period.end - shift.at <= _LONGEST and shift.holds_in(within(setups.stints.get(shift.seat, ()), period))
    ]
    priced = [shift for shift in holding if shift.seat in setups.stints and _differ(shift.before, shift.after)]
    questions = [setups.question(shift, Period(max(shift.at, period.start), period.end)) for shift in priced]
    usd = dict(zip(priced, setups.answers(questions), strict=True))
    return [Lasting(shift, usd.get(shift) or 0) for shift in holding]


def _differ(one: str | int | None, other: str | int | None) -> bool:
    return one != other if None in (one, other) else differ(one, other)


def _joined(first: Shift, second: Shift) -> Shift:
    if _differ(first.after, second.before):
        return second
    both = replace(second, before=first.before, factor=first.factor * second.factor)
    if both.setting == "boot":
        return replace(
            both, tokens=first.tokens + second.tokens, shared_tokens=first.shared_tokens + second.shared_tokens
        )
    return both
