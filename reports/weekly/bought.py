"""What the week's money bought: pull requests and commits, and the sessions that cost most."""

from collections.abc import Sequence
from typing import NamedTuple

from seatmeter.reports.costs.work import PullRequest
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Note
from seatmeter.reports.layout.moments import moment_label
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.weekly.figures import Report

_MOST_ROWS = 6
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


def bought_sentence(report: Report) -> str | None:
    """Agents opened 14 pull requests at a median of $96 (was $131), and made 212 commits."""
    work, earlier = report.bought.work, report.bought.earlier_median_usd
    said = []
    if work.pull_requests:
        price = ""
        if work.median_usd is not None:
            decimals = words.decimals_for(work.median_usd, earlier or 0)
            price = f" {'at a median of' if work.pull_requests[1:] else 'for'} {words.usd(work.median_usd, decimals)}"
            if earlier is not None and report.is_comparable:
                price += f" ({'' if work.pull_requests[1:] else 'the median '}was {words.usd(earlier, decimals)})"
        said.append(f"opened {words.count(len(work.pull_requests), 'pull request')}{price}")
    if work.commits:
        said.append(f"made {words.count(work.commits, 'commit')}")
    return f"Agents {', and '.join(said)}" if said else None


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


def bought_in_brief(report: Report) -> Section | None:
    bought = bought_sentence(report)
    return Section("What it bought", f"{bought}. {dearest_work(report)}", obvious=True) if bought else None


def bought_section(report: Report) -> Section | None:
    title, branches = bought_sentence(report), _branches(report)
    pull_requests = [
        _Row(_short(found), found.branch or "", found.steps, found.cost_usd, found.unpriced_steps)
        for found in report.bought.work.pull_requests
        if found.cost_usd is not None
    ]
    if len(pull_requests) > 1:
        note = "A pull request costs what its branch had cost by the end of the week, earlier weeks included."
        if unknown := len(report.bought.work.pull_requests) - len(pull_requests):
            note += f" The table and the median leave out {unknown:,} with no known branch."
        if report.bought.earlier_median_usd is not None and report.is_comparable:
            note += " The earlier median is that of the four weeks before."
        return Section(title or "", _table(report, "Pull request", pull_requests), Note(note))
    if len(branches) > 1:
        share = words.percent(words.ratio(branches[0].cost_usd, report.comparison.team.after.cost_usd))
        text = f"{title}. {dearest_work(report) if pull_requests else ''}" if title else ""
        table = _table(report, "Repository", branches)
        return Section(f"By branch: {words.clipped(branches[0].branch, 40)} took {share}", text, table)
    return Section("", f"{title}. {dearest_work(report)}") if title else None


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
    return [
        _Row(row.repository or "", row.name, row.steps, row.cost_usd, row.unpriced_steps)
        for row in report.bought.branches
        if row.name != "unknown"
    ]


def _table(report: Report, first: str, rows: list[_Row]) -> Table:
    shown = with_others(rows, _MOST_ROWS, _Row.sum_of)
    figures = [[words.number(row.steps), words.cost(row, report.comparison.decimals)] for row in shown]
    if len({row.name for row in rows}) == 1:
        cells = [[row.branch or row.name, *rest] for row, rest in zip(shown, figures, strict=True)]
        return Table([f"Branch of {words.clipped(rows[0].name)}", "Steps", "Cost"], cells)
    cells = [[row.name, row.branch, *rest] for row, rest in zip(shown, figures, strict=True)]
    return Table([first, "Branch", "Steps", "Cost"], cells, 2)
