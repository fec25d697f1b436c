"""Two periods by kind of step, position, size, trigger, model and the rest."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from seatmeter.db.database import Connection
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.costs.totals import Sums
from seatmeter.reports.periods import Period

_BANDED = ("position", "context_size")


@dataclass(frozen=True)
class SliceTotals(Sums):
    steps: int = 0
    cost_usd: float = 0
    unpriced_steps: int = 0
    wake_ups: int = 0
    idle_wake_ups: int = 0
    idle_usd: float = 0
    rebuilt_tokens: int = 0
    rebuild_usd: float = 0


class Slice(NamedTuple):
    """One value of a dimension, such as one kind of step, in both periods."""

    name: str
    before: SliceTotals
    after: SliceTotals

    @classmethod
    def sum_of(cls, name: str, slices: Sequence["Slice"]) -> "Slice":
        return cls(name, SliceTotals.of(s.before for s in slices), SliceTotals.of(s.after for s in slices))


class Sizes(NamedTuple):
    median_tokens: int | None = None
    p90_tokens: int | None = None


@dataclass(frozen=True)
class Breakdown:
    rows: dict[tuple[str, str | None], list[tuple[bool, Any]]]
    sizes: dict[tuple[str, bool], Sizes]
    clients: Clients = field(default_factory=Clients)

    def by(self, dimension: str, seats: Collection[str] | None = None) -> list[Slice]:
        """The dimension's slices, for some seats or all: in their own order, or the dearest first."""
        keys = [key for key in self.rows if key[0] == dimension] if seats is None else [(dimension, s) for s in seats]
        sides: dict[str, tuple[list[Any], list[Any]]] = defaultdict(lambda: ([], []))
        for key in keys:
            for is_after, row in self.rows.get(key, ()):
                if row.name:
                    sides[row.name][is_after].append(row)
        slices = [
            Slice(name, SliceTotals.of(before), SliceTotals.of(after))
            for name, (before, after) in sorted(sides.items())
        ]
        if dimension == "day":
            return slices
        if dimension in _BANDED:
            return sorted(slices, key=lambda s: int(s.name.partition("-")[0].rstrip("k+")))
        figure = "rebuild_usd" if dimension == "rebuild_cause" else "cost_usd"
        slices.sort(key=lambda s: (-round(getattr(s.after, figure), 6), -round(getattr(s.before, figure), 6)))
        return slices

    def of_seats(self, seats: Collection[str]) -> "Breakdown":
        rows = {(dimension, seat): rows for (dimension, seat), rows in self.rows.items() if seat in seats}
        return Breakdown(rows, {key: sizes for key, sizes in self.sizes.items() if key[0] in seats}, self.clients)

    def sizes_of(self, seat: str) -> tuple[Sizes, Sizes]:
        return self.sizes.get((seat, False), Sizes()), self.sizes.get((seat, True), Sizes())

    def step_for_step(self, seat: str) -> dict[str, Any]:
        """One seat's part, for JSON."""

        def both(dimension: str, *figures: str) -> list[dict[str, Any]]:
            return [
                {dimension: name}
                | {figure: getattr(after, figure) for figure in figures}
                | {"previous": {figure: getattr(before, figure) for figure in figures}}
                for name, before, after in self.by(dimension, [seat])
            ]

        before, after = self.sizes_of(seat)
        return {
            "context_size": after._asdict() | {"previous": before},
            "by_kind": both("kind", "steps", "cost_usd"),
            "by_position": both("position", "steps", "cost_usd"),
            "by_context_size": both("context_size", "steps", "cost_usd"),
            "by_trigger": both("trigger", "wake_ups", "cost_usd", "idle_wake_ups", "idle_usd"),
            "by_rebuild_cause": both("rebuild_cause", "steps", "rebuilt_tokens", "rebuild_usd"),
        }


def read_breakdown(
    db: Connection, before: Period, after: Period, seat: str | None, with_sizes: bool = True
) -> Breakdown:
    breakdown = Breakdown(defaultdict(list), {}, read_clients(db))
    for is_after, period in ((False, before), (True, after)):
        arguments = [period.start, period.end, seat]
        for row in db.execute("select * from breakdown(%s, %s, %s, each_seat => true)", arguments):
            breakdown.rows[row.dimension, row.seat].append((is_after, row))
        for row in db.execute("select * from context_sizes(%s, %s, %s)", arguments) if with_sizes else ():
            breakdown.sizes[row.seat, is_after] = Sizes(row.median_tokens, row.p90_tokens)
    return breakdown
