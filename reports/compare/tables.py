"""The tables that the terminal, the PDF and the mail share."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.chart import interval_charts
from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.sentences import interval
from seatmeter.reports.compare.verdict import Move
from seatmeter.reports.costs.comparison import Pair
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others

_FIGURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "cost_usd": ("Cost", words.usd),
    "steps": ("Steps", words.number),
    "cost_per_step": ("Cost a step", words.unit_usd),
    "context_per_step": ("Context a step", words.tokens),
    "cost_per_wake_up": ("Cost a wake-up", words.unit_usd),
    "steps_per_wake_up": ("Steps a wake-up", lambda steps: "–" if steps is None else f"{steps:,.1f}"),
}


def totals_table(figures: BeforeAfter) -> Table:
    assessment = figures.result.assessment
    cost, steps, *rest = _figure_rows(figures.comparison.team, figures.comparison.decimals)
    working = _move_row("Working steps", assessment.working_steps, words.number)
    wake_up = _move_row("Cost a working wake-up", assessment.cost_per_working_wake_up, words.unit_usd)
    return Table([figures.result.seat or "Team", "Before", "After", "Change"], [cost, steps, working, *rest, wake_up])


def verdicts_table(figures: BeforeAfter, most_seats: int, with_charts: bool = False) -> Table:
    """The seat or team that is judged, then its control, then each other seat."""
    result = figures.result
    judged = [(result.seat or "Team", result.assessment)]
    judged += [("Untouched seats", result.control)] if result.control else []
    judged += [(_name(s.pair), s.assessment) for s in figures.seats[:most_seats] if s.pair.name != result.seat]
    charts = interval_charts([assessment.cost_per_working_step for _, assessment in judged])
    table = Table(
        ["", "Before", "After", "Change", "95% interval", " ", "A week", "Verdict"],
        [_verdict_row(name, assessment, chart) for (name, assessment), chart in zip(judged, charts, strict=True)],
        title="Cost per working step, at one list of prices",
    )
    return replace(table, note="The shaded band is a change of under 10%.") if with_charts else table.without(" ")


def seats_table(figures: BeforeAfter, most_seats: int) -> Table:
    rows = []
    for pair in with_others([seat.pair for seat in figures.seats], most_seats, Pair.sum_of):
        _, before, after, _ = zip(*_figure_rows(pair, figures.comparison.decimals), strict=True)
        rows += [[_name(pair), *before], ["", *after]]
    columns = ["Seat", "Cost", "Steps", "$/step", "Context", "$/wake-up", "Steps/wake-up"]
    return Table(columns, rows, title="Each seat before, and below that after")


def _name(pair: Pair) -> str:
    return f"{pair.name} ({pair.status})" if pair.status else pair.name


def _move_row(title: str, move: Move, shown: Callable[[float | None], str]) -> list[str]:
    return [title, shown(move.before), shown(move.after), words.change(move.change)]


def _figure_rows(pair: Pair, decimals: int) -> list[list[str]]:
    def cell(side: Any, figure: str) -> str:
        if "cost" in figure and side.is_unpriced:
            return "unpriced"
        return words.cost(side, decimals) if figure == "cost_usd" else _FIGURES[figure][1](getattr(side, figure))

    return [
        [title, cell(pair.before, figure), cell(pair.after, figure), words.change(pair.growth(figure))]
        for figure, (title, _) in _FIGURES.items()
    ]


def _verdict_row(name: str, assessment: Assessment, chart: str) -> list[str]:
    cost, worth = assessment.cost_per_working_step, assessment.usd_a_week
    is_decided = assessment.verdict in ("cheaper", "dearer")
    return [
        name,
        words.unit_usd(cost.before),
        words.unit_usd(cost.after),
        words.change(cost.change),
        interval(assessment),
        chart,
        words.signed_usd(worth, 0 if abs(worth) >= 5 else 2) if is_decided and worth else "",
        assessment.verdict.replace("_", " "),
    ]
