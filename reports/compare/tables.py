"""The tables that the terminal, the PDF and the mail share."""

from collections.abc import Callable
from dataclasses import replace

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.chart import interval_charts
from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.result import ChangeResult
from seatmeter.reports.compare.sentences import interval, label_of
from seatmeter.reports.compare.verdict import Move
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import words
from seatmeter.reports.layout.table import Table, with_others

_FIGURES: dict[str, tuple[str, Callable[[float | None], str]]] = {
    "steps": ("Steps", words.number),
    "cost_per_step": ("Cost a step", words.unit_usd),
    "context_per_step": ("Context a step", words.tokens),
    "cost_per_wake_up": ("Cost a wake-up", words.unit_usd),
    "steps_per_wake_up": ("Steps a wake-up", lambda steps: "–" if steps is None else f"{steps:,.1f}"),
}


def totals_table(result: ChangeResult, with_details: bool) -> Table:
    """Where a period was not fully seen, only the verdict's own figure may show a change."""
    assessment, shipped = result.assessment, result.shipped
    cost, steps, *per_unit = _figure_rows(result.comparison.team, result.comparison.decimals)
    rows = [
        cost,
        steps,
        *_known("Cost a working step", Move(*assessment.cost_per_working_step[:3]), words.unit_usd),
        *_known("Cost a matched step", Move(*assessment.cost_per_matched_step[:3]), words.unit_usd),
        *_counted("Agents' own commits", shipped.commits, "Cost a commit", shipped.cost_per_commit),
        *_counted("Pull requests opened", shipped.pull_requests, "Cost a pull request", shipped.cost_per_pull_request),
        *_counted("Chains of queue items", shipped.chains, "Cost a chain", shipped.cost_per_chain),
    ]
    if with_details:
        rows += per_unit
    if result.unseen:
        rows = [row if row[0] == "Cost a working step" else [*row[:3], "–"] for row in rows]
    return Table([result.seat or "", "Before", "After", "Change"], rows).without_empty_columns()


def verdicts_table(figures: BeforeAfter, most_seats: int, with_charts: bool = False) -> Table:
    """The seat or team that is judged, then its control, then each other seat."""
    result = figures.result
    others = [seat for seat in figures.seats[:most_seats] if seat.pair.name != result.seat and figures.seats[1:]]
    judged = [(result.seat or "Team", result.assessment)]
    judged += [("Untouched seats", result.control)] if result.control else []
    judged += [(seat.pair.name_with_status, seat.assessment) for seat in others]
    charts = interval_charts([assessment.deciding for _, assessment in judged])
    table = Table(
        ["", "Before", "After", "Change", "95% interval", " ", "A week", "Verdict"],
        [
            _verdict_row(name, assessment, chart, result.windows.running)
            for (name, assessment), chart in zip(judged, charts, strict=True)
        ],
        title="Cost per working step, at one list of prices",
    )
    table = table.without_empty_columns()
    notes = ["The shaded band is a change of under 10%."] * with_charts
    notes += ["* For steps matched by the size of their history."] * any(each.is_matched for _, each in judged)
    return replace(table if with_charts else table.without(" "), note=" ".join(notes))


def seats_table(figures: BeforeAfter, most_seats: int) -> Table:
    rows = []
    for pair in with_others([seat.pair for seat in figures.seats], most_seats, Pair.sum_of):
        _, before, after, _ = zip(*_figure_rows(pair, figures.result.comparison.decimals), strict=True)
        rows += [[pair.name_with_status, *before], ["", *after]]
    columns = ["Seat", "Cost", "Steps", "$/step", "Context", "$/wake-up", "Steps/wake-up"]
    return Table(columns, rows, title="Each seat before, and below that after")


def _counted(name: str, count: Move, cost_name: str, cost: Move) -> list[list[str]]:
    """A cost comes only below its count, and only if that is large enough to compare."""
    return [
        *_known(name, count, words.number),
        *(_known(cost_name, cost, words.unit_usd) if cost.change is not None else []),
    ]


def _known(title: str, move: Move, shown: Callable[[float | None], str]) -> list[list[str]]:
    """One row, or none where neither period has a figure."""
    has_figure = move.before or move.after
    return [[title, shown(move.before), shown(move.after), words.change(move.change)]] if has_figure else []


def _figure_rows(pair: Pair, decimals: int) -> list[list[str]]:
    sides = pair.before, pair.after
    rows = [["Cost", *(words.cost(side, decimals) for side in sides), words.change(pair.growth())]]
    for figure, (title, shown) in _FIGURES.items():
        cells = [
            "unpriced" if "cost" in figure and side.is_unpriced else shown(getattr(side, figure)) for side in sides
        ]
        rows.append([title, *cells, words.change(pair.growth(figure))])
    return rows


def _verdict_row(name: str, assessment: Assessment, chart: str, is_running: bool) -> list[str]:
    cost, worth = assessment.deciding, assessment.usd_a_week
    is_decided = assessment.verdict in ("cheaper", "dearer")
    return [
        name + "*" * assessment.is_matched,
        words.unit_usd(cost.before),
        words.unit_usd(cost.after),
        words.change(cost.change),
        interval(cost),
        chart,
        words.signed_usd(worth, 0 if abs(worth) >= 5 else 2) if is_decided and worth else "",
        label_of(assessment, is_running, short=True),
    ]
