"""Two periods side by side. A weekly report is one case of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields, replace
from typing import Any, Literal

from seatmeter.db.database import Connection
from seatmeter.reports.costs.breakdown import Breakdown, read_breakdown
from seatmeter.reports.costs.bridge import CAUSES, Bar, Bridge, waterfall
from seatmeter.reports.costs.totals import Totals
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.periods import Period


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


@dataclass(frozen=True)
class Comparison:
    before: Period
    after: Period
    team: Pair
    seats: list[Pair]
    breakdown: Breakdown

    @property
    def decimals(self) -> int:
        return words.decimals_for(self.team.before.cost_usd, self.team.after.cost_usd)

    def top_seats(self, most: int) -> list[Pair]:
        return with_others(self.seats, most, Pair.sum_of)

    def waterfall(self, before_label: str = "Before", after_label: str = "After") -> list[Bar]:
        return waterfall(self.team, self.seats, (before_label, after_label))

    def seat_bridges(self, most: int) -> Table:
        """The seats that moved most, and then the team. As printed, each row sums to its difference."""
        movers = sorted(self.seats, key=lambda seat: -abs(seat.after.cost_usd - seat.before.cost_usd))
        rows = []
        for pair in [*with_others(movers, most, Pair.sum_of), self.team]:
            parts = pair.printed_bridge(self.decimals).values()
            cells = [words.signed_usd(usd, self.decimals) if usd else "" for usd in parts]
            name = f"{pair.name} ({pair.status})" if pair.status else pair.name
            rows.append([name, *cells, words.signed_usd(sum(parts), self.decimals)])
        return Table(["Seat", *CAUSES.values(), "In all"], rows[:-1], total=rows[-1])

    @property
    def grids(self) -> list[Any]:
        from seatmeter.reports.costs.step_tables import step_tables

        return step_tables(self)


def compare_periods(db: Connection, before: Period, after: Period, *, seat: str | None = None) -> Comparison:
    comparison = compare_costs(db, before, after, seat)
    return replace(comparison, breakdown=read_breakdown(db, before, after, seat))


def compare_costs(
    db: Connection,
    before: Period,
    after: Period,
    seat: str | None = None,
    without_machines: Sequence[str] = (),
) -> Comparison:
    """The totals and the bridge only: the breakdown is empty."""
    rows = db.execute(
        "select * from bridge(%s, %s, %s, %s, %s, %s)",
        [before.start, before.end, after.start, after.end, seat, list(without_machines) or None],
    )
    seats = sorted(
        _pairs(rows), key=lambda p: (-round(p.after.cost_usd, 6), -p.before.cost_usd, -p.after.steps, p.name)
    )
    return Comparison(before, after, Pair.sum_of(seat or "Team", seats), seats, Breakdown(defaultdict(list), {}))


def _pairs(rows: Iterable[Any]) -> Iterable[Pair]:
    for row in rows:
        before, after = (
            Work(*(side[field.name] for field in fields(Work))) if side else Work() for side in (row.before, row.after)
        )
        yield Pair(row.seat, before, after, Bridge(*(getattr(row, f"{cause}_usd") for cause in CAUSES)), (row.seat,))
