"""The weekly report's tables of seats."""

from dataclasses import replace

from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout import charts, words
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.sentences import Story

_IN_THE_MAIL = 5
_IN_THE_PDF = 14
_BLOCKS = "▁▂▃▄▅▆▇█"


def mail_seats(report: Report) -> Table | None:
    """None for one seat, whose figures are the tiles'."""
    seats = [seat for seat in report.comparison.seats if seat.after.steps or _is_partial(report, seat)]
    if len(seats) < 2:
        return None
    rows = [
        [
            _name(report, pair),
            words.cost(pair.after, report.comparison.decimals),
            _change(report, pair),
            _blocks(report.trend.costs(pair.members)) if report.trend.active_weeks > 2 else "",
        ]
        for pair in with_others(seats, _IN_THE_MAIL, Pair.sum_of)
    ]
    columns = ["Seat", "Cost", "Change", "8 weeks"]
    return Table(columns, rows, muted=["8 weeks"]).without_empty_columns()


def seats_section(report: Report) -> Section | None:
    comparison = report.comparison
    seats, team = comparison.seats, comparison.team
    if len(seats) < 2:
        return None

    def cells(pair: Pair) -> list[str]:
        sizes = comparison.breakdown.sizes_of(pair.name)[1] if len(pair.members) == 1 else None
        return [
            _name(report, pair),
            words.cost(pair.after, comparison.decimals),
            words.cost(pair.before, comparison.decimals),
            _change(report, pair),
            words.number(pair.after.steps),
            words.unit_usd(pair.after.cost_per_step),
            words.tokens(pair.after.context_per_step),
            *([words.tokens(sizes.median_tokens), words.tokens(sizes.p90_tokens)] if sizes else ["", ""]),
            charts.sparkline(report.trend.costs(pair.members)) if report.trend.active_weeks > 2 else "",
        ]

    earlier = words.capitalised(report.earlier_week.removeprefix("the "))
    columns = ["Seat", "Cost", earlier, "Change", "Steps", "Cost a step", "Mean context", "Median context"]
    rows = [cells(pair) for pair in comparison.top_seats(_IN_THE_PDF)]
    table = Table([*columns, "90th percentile", "8 weeks"], rows, total=cells(team), muted=[earlier])
    share = words.percent(words.ratio(seats[0].after.cost_usd, team.after.cost_usd))
    is_shared = seats[0].after.cost_usd and share != "100%"
    title = f"{words.clipped(seats[0].name)} took {share} of the cost" if is_shared else "Each seat"
    return Section(title, table.without_empty_columns())


def seat_causes(story: Story) -> Table | None:
    fair = story.report.like_for_like
    if not story.waterfall() or len(fair.steady.members) < 2:
        return None
    table = fair.seat_bridges(7).without_empty_columns()
    note = "“Steps” also holds the cost of seats that came or went, and of work that moved between seats."
    return replace(table, title="Why each seat moved", note=f"{note} {table.note}".strip())


def _name(report: Report, pair: Pair) -> str:
    """Where the team uses several runtimes, a seat says which. One that was not fully seen says so."""
    breakdown = report.comparison.breakdown
    marks = []
    if len(pair.members) == 1 and len(runtimes := breakdown.by("runtime")) > 1:
        own = [part.name for part in breakdown.by("runtime", pair.members) if part.after.steps]
        if own and own != [runtimes[0].name]:
            marks.append(words.listed([breakdown.clients[name].title for name in own]))
    if _is_partial(report, pair):
        marks.append("left out" if report.is_narrowed else "partial")
    return words.clipped(pair.name, 24) + (f" ({', '.join(marks)})" if marks else "")


def _is_partial(report: Report, pair: Pair) -> bool:
    if report.is_narrowed:
        return report.left_out.seats.issuperset(pair.members)
    return any(report.left_out.machines[gap.machine].intersection(pair.members) for gap in report.left_out.after)


def _change(report: Report, pair: Pair) -> str:
    is_fair = report.is_comparable if pair is report.comparison.team else report.compares
    if not is_fair or not report.shown.team.before.steps or not report.left_out.seats.isdisjoint(pair.members):
        return ""
    return pair.status_word or words.change(pair.growth())


def _blocks(costs: list[float]) -> str:
    return "".join(_BLOCKS[round(7 * cost / (max(costs) or 1))] for cost in costs)
