"""The six causes of a difference in cost, and the lines in which they are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, NamedTuple

from seatmeter.reports.layout import words

if TYPE_CHECKING:
    from seatmeter.reports.costs.comparison import Pair


class Wording(NamedTuple):
    label: str
    reason: str


_LEFT_TO_RIGHT = "\u200e"
CAUSES = {
    "steps": "Steps",
    "context": "Context",
    "rebuilds": "Rebuilds",
    "new_input": "New input",
    "output": "Output",
    "rates": "Rates",
}
_ROSE = {
    "steps": Wording("More steps", "more steps"),
    "context": Wording("More history per step", "contexts got longer"),
    "rebuilds": Wording("More cache rebuilds", "more cache rebuilds"),
    "new_input": Wording("More new input", "more new input a step"),
    "output": Wording("More output", "more output a step"),
    "rates": Wording("Dearer models or rates", "dearer models or rates"),
    "mix": Wording("Steps in dearer seats", "work moved to dearer seats"),
}
_FELL = {
    "steps": Wording("Fewer steps", "fewer steps"),
    "context": Wording("Less history per step", "contexts got shorter"),
    "rebuilds": Wording("Fewer cache rebuilds", "fewer cache rebuilds"),
    "new_input": Wording("Less new input", "less new input a step"),
    "output": Wording("Less output", "less output a step"),
    "rates": Wording("Cheaper models or rates", "cheaper models or rates"),
    "mix": Wording("Steps in cheaper seats", "work moved to cheaper seats"),
}


def wording(cause: str, usd: float, added_steps: int) -> Wording:
    """A team's steps can cost less though there are more of them, when they move between seats."""
    return (_ROSE if usd > 0 else _FELL)["mix" if cause == "steps" and usd * added_steps <= 0 else cause]


@dataclass(frozen=True)
class Bridge:
    steps: float = 0
    context: float = 0
    rebuilds: float = 0
    new_input: float = 0
    output: float = 0
    rates: float = 0

    @classmethod
    def sum_of(cls, bridges: Iterable["Bridge"]) -> "Bridge":
        return cls(*map(sum, zip(*map(astuple, bridges), strict=True)))

    def main_cause(self) -> str:
        """The cause that pushed hardest in the direction that the cost went."""
        direction = 1 if sum(astuple(self)) >= 0 else -1
        return max(CAUSES, key=lambda cause: getattr(self, cause) * direction)


@dataclass(frozen=True)
class Bar:
    """A line of the waterfall. `left` and `width` are percentages of the chart."""

    label: str
    amount: str
    left: float
    width: float
    size: float = 0
    rose: bool | None = None
    seats: str = ""


def waterfall(team: "Pair", seats: Sequence["Pair"], labels: tuple[str, str]) -> list[Bar]:
    """The cost before, each cause that shows, largest first, and the cost after."""
    before_usd, after_usd = team.before.cost_usd, team.after.cost_usd
    decimals = words.decimals_for(before_usd, after_usd)
    parts = [(cause, usd) for cause, usd in team.printed_bridge(decimals).items() if usd]
    parts.sort(key=lambda part: -abs(part[1]))
    # Rises first where falls would take the running total below zero.
    if min(_levels(before_usd, parts)) < 0:
        parts.sort(key=lambda part: part[1] < 0)
    levels = _levels(before_usd, parts)
    scale = 100 / (max(*levels, after_usd) or 1)
    largest = max((abs(usd) for _, usd in parts), default=1)
    return [
        Bar(labels[0], words.usd(before_usd, decimals), 0, before_usd * scale),
        *(
            Bar(
                wording(cause, usd, team.after.steps - team.before.steps).label,
                words.signed_usd(usd, decimals),
                max(min(level, level + usd), 0) * scale,
                abs(usd) * scale,
                100 * abs(usd) / largest,
                usd > 0,
                _main_seats(cause, usd, seats, decimals) if abs(usd) >= largest / 5 else "",
            )
            for (cause, usd), level in zip(parts, levels, strict=False)
        ),
        Bar(labels[1], words.usd(after_usd, decimals), 0, after_usd * scale),
    ]


def _levels(start: float, parts: Sequence[tuple[str, float]]) -> list[float]:
    return [start + sum(usd for _, usd in parts[:count]) for count in range(len(parts) + 1)]


def _main_seats(cause: str, usd: float, seats: Sequence["Pair"], decimals: int) -> str:
    """The two seats that moved a cause most, which may have pulled opposite ways."""
    parts = [(seat.name, seat.printed_bridge(decimals)[cause]) for seat in seats] if len(seats) > 1 else []
    return ", ".join(
        # The mark keeps a right-to-left name from turning the amount around.
        f"{words.clipped(name, 24)}{'' if name.isascii() else _LEFT_TO_RIGHT} {words.signed_usd(part, decimals)}"
        for name, part in sorted(parts, key=lambda seat: -abs(seat[1]))[:2]
        if abs(part / usd) >= 0.15
    )
