"""The lines in which a bridge is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from seatmeter.reports.costs.bridge import wording
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import words

_LEFT_TO_RIGHT = "\u200e"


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


def waterfall(team: Pair, seats: Sequence[Pair], labels: tuple[str, str]) -> list[Bar]:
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


def _main_seats(cause: str, usd: float, seats: Sequence[Pair], decimals: int) -> str:
    """The two seats that moved a cause most, which may have pulled opposite ways."""
    parts = [(seat.name, seat.printed_bridge(decimals)[cause]) for seat in seats] if len(seats) > 1 else []
    return ", ".join(
        # The mark keeps a right-to-left name from turning the amount around.
        f"{words.clipped(name, 24)}{'' if name.isascii() else _LEFT_TO_RIGHT} {words.signed_usd(part, decimals)}"
        for name, part in sorted(parts, key=lambda seat: -abs(seat[1]))[:2]
        if abs(part / usd) >= 0.15
    )
