"""An audit's tables, rounded so that the printed points add up to the meter."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.parts import WindowPart, WindowParts
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.periods import moment_label, weekday_label


@dataclass(frozen=True)
class AuditTables:
    audit: AuditFigures

    def seats(self, most: int = 12) -> Table:
        return self._with_total("Seat", self.audit.parts.seats, most)

    @property
    def all(self) -> list[Table]:
        parts = self.audit.parts
        tables = [
            self.seats(),
            self._with_total("Day", parts.days, 14),
            self._with_total("Model", parts.models, 8),
            self._dearest("Dearest contexts", parts.contexts),
            self._dearest("Dearest hours", parts.hours),
        ]
        # One row, with or without the unexplained points, would only repeat the total.
        return [table for table in tables if sum(bool(row[1]) for row in table.rows) > 1] or [
            table for table in tables[:1] if table.rows
        ]

    def _with_total(self, heading: str, parts: list[WindowPart], most: int) -> Table:
        audit, cost_usd = self.audit, self.audit.parts.cost_usd
        parts = with_others(parts, most, _sum_of)
        used = None if audit.unexplained_percent is None else audit.used_percent
        # Rounded by itself, so that it reads the same in every table.
        unexplained = round(audit.unexplained_percent or 0, 1)
        points = words.rounded_to_sum([part.percent or 0 for part in parts], (used or 0) - unexplained, 1)
        costs = words.rounded_to_sum([part.cost_usd for part in parts], cost_usd, words.decimals_for(cost_usd))
        rows = [self._row(*figures) for figures in zip(parts, costs, points, strict=True)]
        if unexplained:
            rows.append(["Unexplained", "", "", _points(unexplained)])
        total = ["Total", words.number(audit.parts.steps), _total_cost(audit.parts), _points(used)]
        return self._table(heading, rows, total)

    def _dearest(self, heading: str, parts: list[WindowPart]) -> Table:
        return self._table(heading, [self._row(part, part.cost_usd, part.percent or 0) for part in parts])

    def _table(self, heading: str, rows: list[list[str]], total: list[str] | None = None) -> Table:
        table = Table([heading, "Steps", "Cost", "Used"], rows, total=total)
        return table.without("Used") if self.audit.used_percent is None else table

    def _row(self, part: WindowPart, cost_usd: float, points: float) -> list[str]:
        if part.steps and not part.cost_usd and self.audit.parts.unpriced_steps:
            return [self._name(part), words.number(part.steps), "unpriced", _points(None)]
        cost = words.usd(cost_usd, words.decimals_for(self.audit.parts.cost_usd))
        is_past = part.percent == 0 and part.cost_usd and self.audit.ledger.ran_out_at()
        used = "past limit" if is_past else _points(None if part.percent is None else points)
        return [self._name(part), words.number(part.steps), cost, used]

    def _name(self, part: WindowPart) -> str:
        if isinstance(part.name, datetime):
            return moment_label(part.name, self.audit.zone)
        if isinstance(part.name, date):
            return weekday_label(part.name)
        if part.by == "model":
            return words.model_name(part.name)
        return f"{words.short_context(part.name)} {part.seat}" if part.by == "context" else part.name


def _sum_of(name: str, parts: Sequence[WindowPart]) -> WindowPart:
    points = None if parts[0].percent is None else sum(part.percent or 0 for part in parts)
    return WindowPart("others", name, sum(part.steps for part in parts), sum(part.cost_usd for part in parts), points)


def _total_cost(parts: WindowParts) -> str:
    return words.cost(parts, words.decimals_for(parts.cost_usd)) if parts.unpriced_steps else words.usd(parts.cost_usd)


def _points(points: float | None) -> str:
    return "–" if points is None else f"{points:.1f}%"
