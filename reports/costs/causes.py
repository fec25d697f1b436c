"""The causes of a difference in cost, as a reader is told them. They refine the bridge, and have the same sum.

The bridge's `steps` becomes four causes: seats that started, seats that stopped, the number of steps in the other
seats, and work that moved between those. Its `rates` becomes six.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from seatmeter.reports.costs.bridge import factor_usd
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.costs.rates import RATE_CAUSES, RateChange
from seatmeter.reports.layout import words

# For a rise and for a fall: the label of the line, and the reason in a headline.
_WORDING = {
    "steps": (("More steps", "more steps"), ("Fewer steps", "fewer steps")),
    "mix": (
        ("Work moved to dearer seats", "work moved to dearer seats"),
        ("Work moved to cheaper seats", "work moved to cheaper seats"),
    ),
    "context": (("More history per step", "contexts got longer"), ("Less history per step", "contexts got shorter")),
    "rebuilds": (
        ("More cache rebuilding", "more cache rebuilding"),
        ("Less cache rebuilding", "less cache rebuilding"),
    ),
    "new_input": (
        ("More new input per step", "each step took in more"),
        ("Less new input per step", "each step took in less"),
    ),
    "output": (("More output per step", "each step wrote more"), ("Less output per step", "each step wrote less")),
    "models": (("Dearer models", "dearer models"), ("Cheaper models", "cheaper models")),
    "agents": (
        ("Work moved to dearer agents", "work moved to dearer agents"),
        ("Work moved to cheaper agents", "work moved to cheaper agents"),
    ),
    "cache_lifetime": (
        ("Dearer cache writes", "more use of the one-hour cache"),
        ("Cheaper cache writes", "less use of the one-hour cache"),
    ),
    "fast_mode": (("More fast mode", "more fast mode"), ("Less fast mode", "less fast mode")),
    "long_context": (
        ("More at the long-context rate", "more steps paid the long-context rate"),
        ("Less at the long-context rate", "fewer steps paid the long-context rate"),
    ),
    "prices": (("Higher rates", "higher rates"), ("Lower rates", "lower rates")),
}
CAME_OR_WENT = ("started", "stopped")
_STATUS_WORDS = {"new": "joined", "back": "came back", "gone": "took no steps"}
_SEVERAL = {"new": "New seats", "back": "Seats that came back", "gone": "Seats that took no steps"}
# One seat explains a cause if it has this much of it.
_MOST_OF_IT = 0.7


@dataclass(frozen=True)
class Cause:
    """`reason` is empty where none can be claimed. `evidence` has the figures, and names whose they are."""

    cause: str
    usd: float
    label: str
    reason: str
    evidence: str = ""
    seats: Mapping[str, float] = field(default_factory=dict)


def find_causes(seats: Sequence[Pair], rates: Sequence[RateChange], history: Mapping[str, str]) -> list[Cause]:
    """The largest first. `history` says, by seat, which part of its history changed most."""
    steady = [seat for seat in seats if seat.is_steady]
    found = [
        *_came_or_went("started", [seat for seat in seats if seat.status in ("new", "back")]),
        *_came_or_went("stopped", [seat for seat in seats if seat.status == "gone"]),
    ]
    if steady:
        named = len(seats) > 1
        found += [*_steps(steady, named, bool(found)), *_per_step(steady, named, history), *_rates(rates, named)]
    # A seat can pay for a compaction in two periods in which it takes no step.
    stepless = sum(seat.difference for seat in seats if not seat.is_steady and not seat.status)
    found.append(Cause("stepless", stepless, "Calls of seats that took no step", ""))
    return sorted((cause for cause in found if abs(cause.usd) > 1e-9), key=lambda cause: -abs(cause.usd))


def who_came_or_went(seats: Sequence[Pair], most_named: int = 2) -> str:
    """dev1 came back and dev4 joined."""
    by_status = {status: [words.seat_name(s.name) for s in seats if s.status == status] for status in _STATUS_WORDS}
    return words.listed(
        [
            f"{words.listed(names) if len(names) <= most_named else words.count(len(names), 'seat')} "
            f"{_STATUS_WORDS[status]}"
            for status, names in by_status.items()
            if names
        ]
    )


def _cause(cause: str, usd: float, evidence: str = "", seats: Mapping[str, float] | None = None) -> Cause:
    return Cause(cause, usd, *_WORDING[cause][usd < 0], evidence, seats or {})


def _whose(seat: str, named: bool, evidence: str) -> str:
    return f"{words.seat_name(seat)}: {evidence}" if named and evidence else evidence


def _came_or_went(cause: str, seats: Sequence[Pair]) -> Iterator[Cause]:
    said, usd = who_came_or_went(seats), sum(seat.difference for seat in seats)
    # The reason goes into the subject line, and a seat is often a person.
    reason = re.sub(r"\b1 seat", "one seat", who_came_or_went(seats, most_named=0))
    if cause == "stopped":
        reason = f"{len(seats)} seats were inactive" if seats[1:] else "one seat was inactive"
    if seats[1:]:
        statuses = {seat.status or "" for seat in seats}
        label = _SEVERAL[statuses.pop()] if len(statuses) == 1 else "New and returning seats"
        yield Cause(cause, usd, label, reason, seats={seat.name: seat.difference for seat in seats})
    elif seats:
        yield Cause(cause, usd, said, reason)


def _steps(steady: Sequence[Pair], named: bool, others_changed: bool) -> Iterator[Cause]:
    """The number of steps is taken at the seats' joint cost a step, so its sign is that of the count."""
    both = Pair.sum_of("", steady)
    before, after = both.before, both.after
    usd = both.bridge.steps
    if len(steady) > 1:
        usd = factor_usd(before.cost_usd, after.cost_usd, before.steps, after.steps)

    def moved(seat: Pair) -> float:
        return (seat.after.steps - seat.before.steps) / (after.steps - before.steps or 1)

    first, *rest = sorted(steady, key=moved, reverse=True)
    movers = [first, *(seat for seat in rest[:1] if moved(seat) > moved(first) / 3)]
    counts = [_whose(s.name, bool(rest), f"from {s.before.steps:,} to {s.after.steps:,}") for s in movers]
    label, reason = _WORDING["steps"][usd < 0]
    if others_changed:
        label = f"{label} in the other seats" if rest else f"{words.seat_name(first.name)} took {reason}"
    yield Cause("steps", usd, label, reason, "; ".join(counts))

    mix = both.bridge.steps - usd

    def pull(seat: Pair) -> float:
        own = (seat.before.cost_usd + seat.after.cost_usd) / (seat.before.steps + seat.after.steps)
        joint = (before.cost_usd + after.cost_usd) / (before.steps + after.steps)
        return (seat.after.steps / after.steps - seat.before.steps / before.steps) * (own - joint) * mix

    seat = max(steady, key=pull)
    was, became = words.percent(seat.before.steps / before.steps), words.percent(seat.after.steps / after.steps)
    shares = f"from {was} to {became} of {'their' if others_changed else 'the'} steps" if was != became else ""
    yield _cause("mix", mix, _whose(seat.name, named, shares))


def _per_step(steady: Sequence[Pair], named: bool, history: Mapping[str, str]) -> Iterator[Cause]:
    for cause in ("context", "rebuilds", "new_input", "output"):
        parts: dict[str, float] = {seat.name: getattr(seat.bridge, cause) for seat in steady}
        usd = sum(parts.values())
        seats = parts if len(steady) > 1 else {}
        if cause == "output" and any(
            seat.logging_may_explain_output for seat in steady if parts[seat.name] * usd >= usd**2 / 4
        ):
            yield Cause(cause, usd, "Output, which was not fully logged", "")
        elif cause == "context":
            yield _cause(cause, usd, _history_evidence(steady, usd, named, history), seats)
        else:
            yield _cause(cause, usd, seats=seats)


def _history_evidence(steady: Sequence[Pair], usd: float, named: bool, history: Mapping[str, str]) -> str:
    first, *rest = sorted(steady, key=lambda seat: -seat.bridge.context * usd)
    movers = [first] if first.bridge.context * usd >= _MOST_OF_IT * usd**2 else [first, *rest[:1]]
    said: list[str] = []
    for seat in movers:
        was, became = (words.tokens(side.context_per_step) for side in (seat.before, seat.after))
        if was != became and (seat.growth("context_per_step") or 0) * usd > 0:
            sizes = f"from {was} to {became}{'' if said else ' tokens'}"
            said.append(
                _whose(seat.name, named, ", ".join(filter(None, [sizes, "" if said else history.get(seat.name)])))
            )
    return "; ".join(said)


def _rates(changes: Sequence[RateChange], named: bool) -> Iterator[Cause]:
    for cause in RATE_CAUSES:
        own = [change for change in changes if change.cause == cause]
        if usd := sum(change.usd for change in own):
            first = max(own, key=lambda change: change.usd * usd)
            yield _cause(cause, usd, _whose(first.seat, named, first.evidence), {c.seat: c.usd for c in own})
