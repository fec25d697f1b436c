"""A seat or a team in two periods."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from seatmeter.reports.costs.bridge import CAUSES, Bridge
from seatmeter.reports.costs.totals import Totals
from seatmeter.reports.layout import words


@dataclass(frozen=True)
class Work(Totals):
    """Totals, with what a comparison needs besides."""

    wake_ups: int = 0
    unfinished_steps: int = 0
    input_usd: float = 0
    cache_read_usd: float = 0
    cache_write_usd: float = 0
    output_usd: float = 0

    @property
    def cost_per_wake_up(self) -> float | None:
        return words.ratio(self.cost_usd, self.wake_ups)

    @property
    def steps_per_wake_up(self) -> float | None:
        return words.ratio(self.steps, self.wake_ups)

    @property
    def shares(self) -> dict[str, float]:
        parts = ("input", "cache_read", "cache_write", "output")
        return {part: words.ratio(getattr(self, f"{part}_usd"), self.cost_usd) or 0 for part in parts}


@dataclass(frozen=True)
class Pair:
    """A seat, several, or the team: before, after, and why they differ."""

    name: str
    before: Work
    after: Work
    bridge: Bridge
    members: tuple[str, ...] = ()

    @classmethod
    def sum_of(cls, name: str, pairs: Sequence["Pair"]) -> "Pair":
        return cls(
            name,
            Work.of(pair.before for pair in pairs),
            Work.of(pair.after for pair in pairs),
            Bridge.sum_of(pair.bridge for pair in pairs),
            tuple(member for pair in pairs for member in pair.members),
        )

    @property
    def status(self) -> Literal["new", "gone"] | None:
        if bool(self.before.steps) == bool(self.after.steps):
            return None
        return "new" if self.after.steps else "gone"

    @property
    def is_priced(self) -> bool:
        """Whether enough of both sides has a price for their costs to be compared."""
        return all(side.unpriced_steps <= 0.02 * side.steps for side in (self.before, self.after))

    def printed_bridge(self, decimals: int) -> dict[str, float]:
        """The parts, rounded to sum to the difference of the two costs as those are printed."""
        difference = round(self.after.cost_usd, decimals) - round(self.before.cost_usd, decimals)
        return dict(zip(CAUSES, words.rounded_to_sum(astuple(self.bridge), difference, decimals), strict=True))

    def growth(self, figure: str = "cost_usd") -> float | None:
        if "cost" in figure and not self.is_priced:
            return None
        return words.growth(getattr(self.before, figure), getattr(self.after, figure))
