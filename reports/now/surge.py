"""Finds an hour in which the team as a whole runs away, though no one context does."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.letter import Letter
from seatmeter.reports.allowance.letters import warning_letter
from seatmeter.reports.costs.owned import Owned
from seatmeter.reports.layout import words
from seatmeter.reports.now.runaway import FIRST_DAYS, HISTORY, ActiveContext, Runaway

# The team runs away if one hour costs more than a whole busy day, and at least this much.
_LEAST_USD = 50


@dataclass(frozen=True)
class Surge:
    """The contexts of the last hour, less those that run away by themselves."""

    active: Sequence[ActiveContext]
    busy_day_usd: float

    @property
    def cost_usd(self) -> float:
        return sum(context.cost_usd for context in self.active)

    @property
    def headline(self) -> str:
        return f"{words.count(len(self.active), 'context')} together cost {words.usd(self.cost_usd, 0)} in an hour"

    @property
    def evidence(self) -> str:
        by_seat = Counter[tuple[str, str]]()
        for context in self.active:
            by_seat[context.seat, context.machine] += round(100 * context.cost_usd)
        [((seat, machine), cents)] = by_seat.most_common(1)
        times = self.cost_usd / self.busy_day_usd
        return (
            f"That is {times:.{0 if times >= 10 else 1}f} times a whole busy day, which costs about "
            f"{words.usd(self.busy_day_usd)}. {words.usd(cents / 100, 0)} of it went to {words.clipped(seat, 40)} "
            f"on {machine}. If a script or a loop keeps starting sessions there, stop it."
        )

    def as_json(self) -> dict[str, float]:
        return {"contexts": len(self.active), "cost_usd": self.cost_usd, "busy_day_usd": self.busy_day_usd}


def find_surge(
    db: Connection, active: Sequence[ActiveContext], runaways: Sequence[Runaway], now: datetime, own_usd: float | None
) -> Surge | None:
    """`own_usd` is the settings' bar for one context, and the team's is never lower."""
    alone = {runaway.active for runaway in runaways}
    rest = [context for context in active if context not in alone]
    cost_usd = sum(context.cost_usd for context in rest)
    if len(rest) < 2 or cost_usd < max(_LEAST_USD, own_usd or 0):
        return None
    days = one(db, sql_file("allowance/busy_day"), {"since": now - HISTORY, "until": now - timedelta(hours=1)})
    return Surge(rest, days.cost_usd) if days.seen >= FIRST_DAYS and cost_usd > days.cost_usd else None


def surge_letter(surge: Surge) -> Letter:
    paragraphs = [surge.evidence, "To see them: `seatmeter now`"]
    footer = "This comes once a day. `runaway = false` under `[alerts]` turns it off."
    return warning_letter(f"Runaway cost: {surge.headline}", surge.headline, paragraphs, paragraphs, footer)


def own_surge_letter(surge: Surge, owned: Owned) -> Letter | None:
    """For the person whose seats made most of it. It tells only of their part."""
    own = Surge([context for context in surge.active if context.seat in owned.seats], surge.busy_day_usd)
    if own.cost_usd <= surge.cost_usd / 2:
        return None
    where = words.listed(sorted({context.machine for context in own.active}))
    paragraphs = [f"They ran in your seats on {where}. If a script or a loop keeps starting sessions there, stop it."]
    return warning_letter(
        f"Runaway cost: {own.headline}", own.headline, paragraphs, paragraphs, "This comes once a day."
    )
