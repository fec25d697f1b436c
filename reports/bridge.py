"""The six causes of a difference in cost, and the lines in which they are shown."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import NamedTuple

from reports import words


class Wording(NamedTuple):
    title: str
    rose: str
    fell: str
    because_rose: str
    because_fell: str


CAUSES = {
    "steps": Wording("Steps", "More steps", "Fewer steps", "more steps", "fewer steps"),
    "context": Wording(
        "Context", "More history per step", "Less history per step", "contexts got longer", "contexts got shorter"
    ),
    "rebuilds": Wording(
        "Rebuilds", "More cache rebuilds", "Fewer cache rebuilds", "more cache rebuilds", "fewer cache rebuilds"
    ),
    "new_input": Wording(
        "New input", "More new input", "Less new input", "more new input a step", "less new input a step"
    ),
    "output": Wording("Output", "More output", "Less output", "more output a step", "less output a step"),
    "rates": Wording(
        "Rates", "Dearer models or rates", "Cheaper models or rates", "dearer models or rates",
        "cheaper models or rates",
    ),
}  # fmt: skip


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

    def rounded(self, before_usd: float, after_usd: float, decimals: int) -> dict[str, float]:
        """The parts as printed: they sum to the difference of the two costs as printed."""
        difference = round(after_usd, decimals) - round(before_usd, decimals)
        return dict(zip(CAUSES, words.rounded_to_sum(astuple(self), difference, decimals), strict=True))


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


def waterfall(
    bridge: Bridge,
    before_usd: float,
    after_usd: float,
    seats: Sequence[tuple[str, Bridge]],
    labels: tuple[str, str],
) -> list[Bar]:
    """The cost before, each cause that shows, largest first, and the cost after."""
    decimals = words.decimals_for(before_usd, after_usd)
    parts = [(cause, usd) for cause, usd in bridge.rounded(before_usd, after_usd, decimals).items() if usd]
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
                CAUSES[cause].rose if usd > 0 else CAUSES[cause].fell,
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


def _main_seats(cause: str, usd: float, seats: Sequence[tuple[str, Bridge]], decimals: int) -> str:
    if len(seats) < 2:
        return ""
    ranked = sorted(((name, getattr(bridge, cause)) for name, bridge in seats), key=lambda seat: -seat[1] * usd)
    return ", ".join(
        f"{words.clipped(name, 24)} {words.signed_usd(part, decimals)}"
        for name, part in ranked[:2]
        if part / usd >= 0.15
    )
