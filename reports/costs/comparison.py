"""Two periods side by side. A weekly report is one case of it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.costs.breakdown import Breakdown, read_breakdown
from seatmeter.reports.costs.bridge import CAUSES, Bridge
from seatmeter.reports.costs.pairs import Pair as Pair
from seatmeter.reports.costs.pairs import Work as Work
from seatmeter.reports.costs.step_tables import Grid, step_tables
from seatmeter.reports.costs.waterfall import Bar, waterfall
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.periods import Period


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
    def grids(self) -> list[Grid]:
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
