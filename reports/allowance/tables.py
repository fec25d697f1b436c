"""An audit's tables as text cells, rounded so that the printed points add up to the meter."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import NamedTuple

from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.parts import Part
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.layout import words


class Row(NamedTuple):
    """`bar_percent` is the length of the row's bar, 100 for the longest."""

    name: str
    steps: str
    cost: str
    points: str
    bar_percent: float = 0

    @property
    def cells(self) -> list[str]:
        return [self.name, self.steps, self.cost, self.points]


class Table(NamedTuple):
    title: str
    rows: list[Row]
    total: Row | None


@dataclass(frozen=True)
class AuditTables:
    audit: AuditFigures

    def seats(self, most: int = 12) -> Table:
        return self._whole("Seat", self.audit.parts.seats, most)

    @property
    def all(self) -> list[Table]:
        parts = self.audit.parts
        tables = [self.seats()]
        if parts.steps:
            tables += [
                self._whole("Day", parts.days, 14),
                self._whole("Model", parts.models, 8),
                self._dearest("Dearest contexts", parts.contexts),
                self._dearest("Dearest hours", parts.hours),
            ]
        return [table for table in tables if table.rows]

    def _whole(self, title: str, parts: list[Part], most: int) -> Table:
        a = self.audit
        if len(parts) > most:
            rest = parts[most - 1 :]
            points = None if rest[0].percent is None else sum(part.percent or 0 for part in rest)
            steps, usd = sum(part.steps for part in rest), sum(part.cost_usd for part in rest)
            parts = [*parts[: most - 1], Part("others", f"{len(rest)} others", steps, usd, points)]
        used = None if a.unexplained_percent is None else a.used_percent
        # Rounded by itself, so that it reads the same in every table.
        outside = round(a.unexplained_percent or 0, 1)
        shares = words.rounded_to_sum([part.percent or 0 for part in parts], (used or 0) - outside, 1)
        if outside:
            parts, shares = [*parts, Part("unexplained", "Unexplained", 0, 0, outside)], [*shares, outside]
        decimals = words.decimals_for(a.parts.cost_usd)
        total = Row("Total", words.number(a.parts.steps), words.usd(a.parts.cost_usd), _points(used))
        costs = words.rounded_to_sum([part.cost_usd for part in parts], a.parts.cost_usd, decimals)
        return Table(title, self._rows(parts, costs, shares), total)

    def _dearest(self, title: str, parts: list[Part]) -> Table:
        costs, shares = [part.cost_usd for part in parts], [part.percent or 0 for part in parts]
        return Table(title, self._rows(parts, costs, shares), None)

    def _rows(self, parts: list[Part], costs: list[float], shares: list[float]) -> list[Row]:
        decimals = words.decimals_for(self.audit.parts.cost_usd)
        lengths = shares if any(shares) else costs
        return [
            Row(
                self._name(part),
                "" if part.by == "unexplained" else words.number(part.steps),
                "" if part.by == "unexplained" else words.usd(cost, decimals),
                _points(None if part.percent is None else share),
                words.ratio(100 * length, max(lengths)) or 0,
            )
            for part, cost, share, length in zip(parts, costs, shares, lengths, strict=True)
        ]

    def _name(self, part: Part) -> str:
        if isinstance(part.name, datetime):
            return Sentences(self.audit).when(part.name)
        if isinstance(part.name, date):
            return f"{part.name:%a %b} {part.name.day}"
        return f"{words.short_context(part.name)} {part.seat}" if part.by == "context" else part.name


def _points(points: float | None) -> str:
    return "–" if points is None else f"{points:.1f}"
