"""What the week's money bought: queue items, pull requests and commits, and the sessions that cost most."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from seatmeter.reports.costs.queue import SeatInChains
from seatmeter.reports.costs.work import FEWEST_TO_COMPARE, PullRequest
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Note
from seatmeter.reports.layout.section import MAIL, Medium, Section, in_pairs
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.periods import moment_label
from seatmeter.reports.weekly.figures import Report

_MOST_ROWS = 6
_FEWEST_FOR_A_MEDIAN = 3
# A median of fewer comes with its count.
_MANY = 30
_NO_BRANCH = "no known branch"
_MAIN_BRANCHES = ("main", "master")


class _Row(NamedTuple):
    name: str
    branch: str
    steps: int
    cost_usd: float
    unpriced_steps: int

    @classmethod
    def sum_of(cls, name: str, rows: Sequence["_Row"]) -> "_Row":
        return cls(name, "", *(sum(getattr(row, figure) for row in rows) for figure in cls._fields[2:]))


def bought_sentence(report: Report, prices_one: bool = False) -> str | None:
    """Agents opened 14 pull requests at a median of $96 (was $131 for the 22 before). A mail prices only one thing."""
    work, earlier = report.bought.work, report.bought.earlier
    said = []
    if items := work.queue.items:
        price = _price(items, work.queue.item_costs, earlier.queue_items * report.is_comparable)
        said.append(f"worked on {words.count(items, 'queue item')}{price}")
    if opened := len(work.pull_requests):
        price = _price(opened, work.pull_request_costs, earlier.pull_requests * report.is_comparable)
        said.append(f"opened {words.count(opened, 'pull request')}{'' if said and prices_one else price}")
    # Where agents hardly commit, people do it for them, and the count says nothing of the work.
    if work.commits >= FEWEST_TO_COMPARE and len(said) < 2:
        said.append(f"made {words.count(work.commits, 'commit')} themselves (people's commits are not counted)")
    return f"Agents {', and '.join(said)}" if said else None


def _price(count: int, costs: list[float], earlier: list[float]) -> str:
    if len(costs) < _FEWEST_FOR_A_MEDIAN:
        total = words.usd(sum(costs), words.decimals_for(sum(costs)))
        return f" for {total}{' in all' * (count > 1)}" if len(costs) == count else ""
    now, before = median(costs), median(earlier) if min(len(costs), len(earlier)) >= FEWEST_TO_COMPARE else None
    decimals = words.decimals_for(now, before or 0)
    count_before = f" for the {len(earlier)} before" if len(earlier) < _MANY else ""
    was = "" if before is None else f" (was {words.usd(before, decimals)}{count_before})"
    return f" at a median of {words.usd(now, decimals)}{was}"


def dearest_work(report: Report) -> str:
    """The dearest pull request or, where none was opened, the dearest branch."""
    pull_requests, total = report.bought.work.pull_requests, report.comparison.team.after.cost_usd
    if pull_requests and (usd := pull_requests[0].cost_usd):
        name = f"{_short(pull_requests[0])} ({words.clipped(pull_requests[0].branch or '', 40)})"
        earlier = ", earlier weeks included" if usd > total else ""
        if pull_requests[1:]:
            return f"The dearest pull request was {name}, at {words.usd(usd)}{earlier}."
        return f"The pull request was {name}{earlier}."
    branches = _branches(report)
    dearest = next((row for row in branches if row.branch not in _MAIN_BRANCHES and row.cost_usd), None)
    if not dearest or len(branches) == 1:
        return ""
    which = "The dearest branch" if dearest is branches[0] else f"Apart from {branches[0].branch}, the dearest branch"
    cost = words.spent(dearest.cost_usd, report.comparison.decimals)
    return f"{which} was {words.clipped(dearest.branch, 40)}, at {cost}."


def bought_in_brief(report: Report, medium: Medium) -> Section | None:
    bought = bought_sentence(report, prices_one=medium in MAIL)
    dearest = "" if report.bought.work.queue.items else dearest_work(report)
    return Section("What it bought", f"{bought}. {dearest}".strip(), obvious=True) if bought else None


def bought_section(report: Report) -> Section | list[Section] | None:
    """With queue items, a usual chain stands beside the pull requests."""
    sentence = bought_sentence(report)
    if not report.bought.work.queue.items:
        return _work_section(report, sentence)
    work, chain = _work_section(report, None), _chain_section(report)
    tables = in_pairs(work, chain) if work and chain else filter(None, [work, chain])
    return [Section("What it bought", f"{sentence}."), *tables]


def _work_section(report: Report, sentence: str | None) -> Section | None:
    branches = _branches(report)
    pull_requests = [
        _Row(_short(found), found.branch or "", found.steps, found.cost_usd, found.unpriced_steps)
        for found in report.bought.work.pull_requests
        if found.cost_usd is not None
    ]
    if len(pull_requests) > 1:
        note = "A pull request costs what its branch had cost by the end of the week, earlier weeks included."
        if unknown := len(report.bought.work.pull_requests) - len(pull_requests):
            note += f" That leaves out {unknown:,} with no known branch."
        if "(was " in (sentence or ""):
            note += " The earlier median is that of the four weeks before."
        table = _table(report, "Pull request", pull_requests)
        if sentence:
            return Section("What it bought", f"{sentence}.", table, Note(note))
        return Section("The dearest pull requests", table.without("Steps"), Note(note))
    if len(branches) > 1:
        share = words.percent(words.ratio(branches[0].cost_usd, report.comparison.team.after.cost_usd))
        text = f"{sentence}. {dearest_work(report) if pull_requests else ''}" if sentence else ""
        unknown_rows = [row for row in _all_branches(report) if row.branch == "unknown"]
        table = _table(report, "Repository", branches, [_Row.sum_of(_NO_BRANCH, unknown_rows)] if unknown_rows else [])
        return Section(f"By branch: {words.clipped(branches[0].branch, 40)} took {share}", text, table)
    return Section("What it bought", f"{sentence}. {dearest_work(report)}") if sentence else None


def _chain_section(report: Report) -> Section | None:
    usual = report.bought.work.queue.usual_chain
    total = sum(seat.cost_usd for seat in usual.seats)
    if usual.among < FEWEST_TO_COMPARE or not total or len(usual.seats) < 2:
        return None
    decimals = words.decimals_for(total / 10)
    rows = [
        [seat.seat, f"{seat.chains:,} of {usual.chains:,}" if seat.chains else "", words.usd(seat.cost_usd, decimals)]
        for seat in with_others(usual.seats, _MOST_ROWS, _sum_of_seats)
    ]
    return Section(
        f"A usual chain of hand-offs cost {words.usd(total, decimals)}",
        Table(["Seat", "Took part in", "Adds"], rows),
        Note(
            "A chain follows one piece of work from seat to seat. "
            f"This is the mean of the middle {usual.chains:,} of {usual.among:,}, by cost."
        ),
    )


def _sum_of_seats(name: str, seats: Sequence[SeatInChains]) -> SeatInChains:
    return SeatInChains(name, 0, sum(seat.cost_usd for seat in seats))


def sessions_section(report: Report) -> Section | None:
    sessions, comparison = report.bought.sessions, report.comparison
    if not sessions or not comparison.team.after.cost_usd:
        return None
    if len(sessions) == 1:
        resume = f" To resume it: `{sessions[0].resume_command}`" if sessions[0].resume_command else ""
        return Section("One session did all the work", f"It was on {sessions[0].work}.{resume}")
    rows = [
        [
            session.seat if comparison.seats[1:] else "",
            session.work,
            moment_label(session.started_at, report.zone),
            words.number(session.steps),
            words.tokens(session.largest_context_tokens),
            words.cost(session, comparison.decimals),
        ]
        for session in sessions
    ]
    table = Table(["Seat", "Work", "Began", "Steps", "Largest context", "Cost"], rows, 3).without_empty_columns()
    share = words.percent(sum(session.cost_usd for session in sessions) / comparison.team.after.cost_usd)
    command = sessions[0].resume_command
    where = "" if report.is_alone else f" on {sessions[0].machine}"
    note = f" For the first{where}: `{command}`" if command else ""
    return Section(
        f"The {len(sessions)} dearest sessions took {share} of the cost" if share != "100%" else "The week's sessions",
        table,
        Note(f"`seatmeter sessions` has the command that resumes each.{note}"),
    )


def _short(found: PullRequest) -> str:
    return found.pull_request.rpartition("/")[2]


def _branches(report: Report) -> list[_Row]:
    return [row for row in _all_branches(report) if row.branch != "unknown"]


def _all_branches(report: Report) -> list[_Row]:
    return [
        _Row(row.repository or "", row.name, row.steps, row.cost_usd, row.unpriced_steps)
        for row in report.bought.branches
    ]


def _table(report: Report, first: str, rows: list[_Row], rest: Sequence[_Row] = ()) -> Table:
    shown = [*with_others(rows, _MOST_ROWS, _Row.sum_of), *rest]
    figures = [[words.number(row.steps), words.cost(row, report.comparison.decimals)] for row in shown]
    if len({row.name for row in rows}) == 1:
        cells = [[row.branch or row.name, *own] for row, own in zip(shown, figures, strict=True)]
        return Table([f"Branch of {words.clipped(rows[0].name)}", "Steps", "Cost"], cells)
    cells = [[row.name, row.branch, *own] for row, own in zip(shown, figures, strict=True)]
    return Table([first, "Branch", "Steps", "Cost"], cells, 2)
