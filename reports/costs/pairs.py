"""A seat or a team in two periods."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Literal

from seatmeter.reports.costs.bridge import BRIDGE_TITLES, Bridge
from seatmeter.reports.costs.totals import Totals, is_priced_enough
from seatmeter.reports.layout import words

_MOST_PLACEHOLDERS = 0.1


@dataclass(frozen=True)
class SeatTotals(Totals):
    """Totals, with what a comparison needs besides."""

    wake_ups: int = 0
    unfinished_steps: int = 0
    cache_write_1h_tokens: int = 0
    input_usd: float = 0
    cache_read_usd: float = 0
    cache_write_usd: float = 0
    # What the same writes would have cost in the five-minute cache.
    cache_write_5m_usd: float = 0
    output_usd: float = 0

    @property
    def cost_per_wake_up(self) -> float | None:
        return words.ratio(self.cost_usd, self.wake_ups)

    @property
    def steps_per_wake_up(self) -> float | None:
        return words.ratio(self.steps, self.wake_ups)

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.cache_read_tokens + self.cache_write_tokens + self.output_tokens

    @property
    def has_placeholders(self) -> bool:
        """Whether so many steps were logged before their reply ended that the output count says little."""
        return self.unfinished_steps > _MOST_PLACEHOLDERS * self.steps

    @property
    def shares(self) -> dict[str, float]:
        parts = ("input", "cache_read", "cache_write", "output")
        return {part: words.ratio(getattr(self, f"{part}_usd"), self.cost_usd) or 0 for part in parts}


@dataclass(frozen=True)
class Pair:
    """A seat, several, or the team: before, after, and why they differ."""

    name: str
    before: SeatTotals
    after: SeatTotals
    bridge: Bridge
    members: tuple[str, ...] = ()
    # Whether a seat that took no step in the earlier period had taken one before that.
    worked_earlier: bool = False

    @classmethod
    def sum_of(cls, name: str, pairs: Sequence["Pair"]) -> "Pair":
        return cls(
            name,
            SeatTotals.of(pair.before for pair in pairs),
            SeatTotals.of(pair.after for pair in pairs),
            Bridge.of(pair.bridge for pair in pairs),
            tuple(member for pair in pairs for member in pair.members),
            any(pair.worked_earlier for pair in pairs),
        )

    @property
    def status(self) -> Literal["new", "back", "gone"] | None:
        if bool(self.before.steps) == bool(self.after.steps):
            return None
        return "gone" if self.before.steps else "back" if self.worked_earlier else "new"

    @property
    def is_steady(self) -> bool:
        """Whether it took steps in both periods."""
        return bool(self.before.steps and self.after.steps)

    @property
    def status_word(self) -> str:
        """A seat that took no step may only be away, so a reader is not told that it is gone."""
        return "no steps" if self.status == "gone" else self.status or ""

    @property
    def name_with_status(self) -> str:
        return f"{self.name} ({self.status_word})" if self.status else self.name

    @property
    def difference(self) -> float:
        return self.after.cost_usd - self.before.cost_usd

    @property
    def is_priced(self) -> bool:
        """Whether enough of both sides has a price for their costs to be compared."""
        return all(is_priced_enough(side.steps, side.unpriced_steps) for side in (self.before, self.after))

    @property
    def has_placeholders(self) -> bool:
        return self.before.has_placeholders or self.after.has_placeholders

    @property
    def logging_may_explain_output(self) -> bool:
        """Whether placeholders could account for half of the change in output a step.

        Only those of the period with less output can, unless most of the other's counts are placeholders too.
        """
        low, high = sorted((self.before, self.after), key=lambda side: side.output_tokens / (side.steps or 1))
        if not self.has_placeholders or 2 * high.unfinished_steps > high.steps:
            return self.has_placeholders
        midway = (low.output_tokens / low.steps + high.output_tokens / high.steps) / 2
        return low.output_tokens >= midway * (low.steps - low.unfinished_steps)

    def printed_difference(self, decimals: int) -> float:
        """The difference of the two costs as those are printed."""
        return round(self.after.cost_usd, decimals) - round(self.before.cost_usd, decimals)

    def printed_bridge(self, decimals: int) -> dict[str, float]:
        parts = words.rounded_to_sum(astuple(self.bridge), self.printed_difference(decimals), decimals)
        return dict(zip(BRIDGE_TITLES, parts, strict=True))

    def growth(self, figure: str = "cost_usd") -> float | None:
        if "cost" in figure and not self.is_priced:
            return None
        return words.growth(getattr(self.before, figure), getattr(self.after, figure))
