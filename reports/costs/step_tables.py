"""Two periods step for step: by kind of step, by position in the context, and by the context's size."""

from collections.abc import Sequence
from dataclasses import replace

from seatmeter.reports.costs.breakdown import Slice, SliceTotals
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others

_MOST_KINDS = 6
_EARLIER = ["Steps before", "Cost before", "A step before"]


def step_for_step(comparison: Comparison) -> list[Table]:
    """Each is titled with its dearest row. One that would have a single row is left out."""
    total, tables = comparison.team.after.cost_usd, []
    for dimension, column, subject in (
        ("kind", "Kind of step", "“{}” steps"),
        ("position", "Position", "Steps {} of a context"),
        ("context_size", "Context size", "Steps at {} tokens"),
    ):
        slices = [part._replace(name=part.name.replace("-", "–")) for part in comparison.breakdown.by(dimension)]
        if total and slices[1:]:
            dearest = max(slices, key=lambda part: part.after.cost_usd)
            who = "First steps" if dearest.name == "1" else subject.format(dearest.name.capitalize())
            table = _table(comparison, column, with_others(slices, _MOST_KINDS, Slice.sum_of))
            tables.append(replace(table, title=f"{who} took {words.percent(dearest.after.cost_usd / total)}"))
    return tables


def _table(comparison: Comparison, column: str, slices: Sequence[Slice]) -> Table:
    def cells(totals: SliceTotals) -> list[str]:
        a_step = words.ratio(totals.cost_usd, totals.steps - totals.unpriced_steps)
        return [words.number(totals.steps or None), words.cost(totals, comparison.decimals), words.unit_usd(a_step)]

    rows = [
        [name, *(cell for both in zip(cells(after), cells(before), strict=True) for cell in both)]
        for name, before, after in slices
    ]
    columns = [column, "Steps", _EARLIER[0], "Cost", _EARLIER[1], "A step", _EARLIER[2]]
    return Table(columns, rows, muted=_EARLIER).without_empty_columns()
