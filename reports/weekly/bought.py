"""What the week's money bought: pull requests and commits, and the sessions that cost most."""

from collections.abc import Sequence
from typing import NamedTuple

from seatmeter.reports.costs.work import PullRequest
from seatmeter.reports.layout import words
from seatmeter.reports.layout.moments import moment_label
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.weekly.figures import Report

_MOST_ROWS = 6


class _Row(NamedTuple):
    name: str
    branch: str
    steps: int
    cost_usd: float
    unpriced_steps: int

    @classmethod
    def sum_of(cls, name: str, rows: Sequence["_Row"]) -> "_Row":
        return cls(name, "", *(sum(getattr(row, figure) for row in rows) for figure in cls._fields[2:]))


def bought_sentence(report: Report) -> str | None:
    """14 pull requests at a median of $96 (was $131), and 212 commits."""
    work, earlier = report.bought.work, report.bought.earlier_median_usd
    said = []
    if work.pull_requests:
        price = ""
        if work.median_usd is not None:
            decimals = words.decimals_for(work.median_usd, earlier or 0)
            price = f" {'at a median of' if work.pull_requests[1:] else 'for'} {words.usd(work.median_usd, decimals)}"
            if earlier is not None and report.is_complete:
                price += f" ({'' if work.pull_requests[1:] else 'the median '}was {words.usd(earlier, decimals)})"
        said.append(words.count(len(work.pull_requests), "pull request") + price)
    if work.commits:
        said.append(words.count(work.commits, "commit"))
    return ", and ".join(said) or None


def dearest_work(report: Report) -> str:
    """The dearest pull request or, where none was opened, the dearest branch."""
    pull_requests = [found for found in report.bought.work.pull_requests if found.cost_usd]
    if pull_requests:
        first = pull_requests[0]
        name = f"{_short(first)} ({words.clipped(first.branch or '', 40)})"
        is_only = len(report.bought.work.pull_requests) == 1
        dearest = f"The dearest pull request was {name}, at {words.usd(first.cost_usd or 0)}."
        return f"The pull request was {name}." if is_only else dearest
    if len(branches := _branches(report)) > 1 and branches[0].cost_usd:
        return f"The dearest branch was {words.clipped(branches[0].branch, 40)}, at {words.usd(branches[0].cost_usd)}."
    return ""


def bought_section(report: Report) -> Section | None:
    bought, branches = bought_sentence(report), _branches(report)
    title = bought and f"It bought {bought}"
    pull_requests = [
        _Row(_short(found), found.branch or "", found.steps, found.cost_usd, found.unpriced_steps)
        for found in report.bought.work.pull_requests
        if found.cost_usd is not None
    ]
    if len(pull_requests) > 1:
        note = "A pull request costs what its branch had cost by the end of the week, earlier weeks included."
        if report.bought.earlier_median_usd is not None and report.is_complete:
            note += " The earlier median is that of the four weeks before."
        return Section(title or "", table=_table(report, "Pull request", pull_requests), note=note)
    if len(branches) > 1:
        text = dearest_work(report) if pull_requests else ""
        return Section(title or "By branch", text, table=_table(report, "Repository", branches))
    return Section(title, dearest_work(report)) if title else None


def sessions_section(report: Report) -> Section | None:
    sessions, comparison = report.bought.sessions, report.comparison
    if not sessions or not comparison.team.after.cost_usd:
        return None
    if len(sessions) == 1:
        resume = f" `{sessions[0].resume_command}` resumes it." if sessions[0].resume_command else ""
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
    note = f"To resume the first{where}: `{command}`. " if command else ""
    return Section(
        f"The {len(sessions)} dearest sessions took {share} of the cost",
        table=table,
        note=f"{note}`seatmeter sessions` has the command for each.",
    )


def _short(found: PullRequest) -> str:
    return found.pull_request.rpartition("/")[2]


def _branches(report: Report) -> list[_Row]:
    return [
        _Row(row.repository or "", row.name, row.steps, row.cost_usd, row.unpriced_steps)
        for row in report.bought.branches
        if row.name != "unknown"
    ]


def _table(report: Report, first: str, rows: list[_Row]) -> Table:
    cells = [
        [row.name, row.branch, words.number(row.steps), words.cost(row, report.comparison.decimals)]
        for row in with_others(rows, _MOST_ROWS, _Row.sum_of)
    ]
    return Table([first, "Branch", "Steps", "Cost"], cells, 2)
