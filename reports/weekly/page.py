"""The page's own sections: causes, findings and seats that open on the sessions behind them."""

from collections import Counter
from dataclasses import replace

from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Card, Causes, Drawer, Drawers, Findings, Note
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.stacks import small_stack
from seatmeter.reports.layout.table import Table
from seatmeter.reports.periods import moment_label
from seatmeter.reports.weekly.behind import MOST_SEATS, OpenSession, Picks
from seatmeter.reports.weekly.figures import Report

_MOST_GROUPS = 5
_MOST_CONTENTS = 5
# By measure: what the sessions that are listed have most of, and how one session's amount is worded.
_MEASURES = {
    "cost_usd": ("that cost most", ""),
    "steps": ("with the most steps", ""),
    "history_usd": ("that spent most on history", "{} on history"),
    "rebuild_usd": ("that spent most on rebuilding the cache", "{} on rebuilds"),
    "new_input_usd": ("that spent most on new input", "{} on new input"),
    "output_usd": ("that spent most on output", "{} on output"),
    "fast_usd": ("that spent most in fast mode", "{} in fast mode"),
    "saving_usd": ("that would gain most", "would save up to {}"),
}


def with_sessions(report: Report, section: Section) -> Section:
    """The section, with a drawer of sessions under each cause and each finding."""
    assert report.behind
    for index, block in enumerate(section.blocks):
        if isinstance(block, Causes):
            picked = (report.behind.causes.get(bar.cause) for bar in block)
            section.blocks[index] = Causes(
                replace(bar, drawer=picks and _drawer(report, picks)) for bar, picks in zip(block, picked, strict=True)
            )
        elif isinstance(block, Findings):
            behind = zip(report.findings, report.behind.findings, strict=True)
            in_full = [picks for finding, picks in behind if not finding.is_reminder]
            section.blocks[index] = Findings(
                advice._replace(drawer=_drawer(report, picks)) for advice, picks in zip(block, in_full, strict=True)
            )
    return section


def seats_sessions(report: Report) -> Section:
    assert report.behind
    seats, decimals = {seat.name: seat for seat in report.comparison.seats}, report.comparison.decimals
    drawers = Drawers()
    for name, picks in report.behind.seats.items():
        if drawer := _drawer(report, picks, names_seat=False):
            some = f"the dearest {len(picks.picks)} of " if picks.out_of > len(picks.picks) else ""
            cost = words.cost(seats[name].after, decimals)
            drawers.append(drawer._replace(title=f"{name}, {cost}: {some}{words.count(picks.out_of, 'session')}"))
    rest = f"These are the {MOST_SEATS} dearest seats. " if len(seats) > MOST_SEATS else ""
    note = Note(f"{rest}`seatmeter sessions` lists every session.") if drawers else None
    return Section("Each seat's sessions" if drawers[1:] else "The sessions", drawers, note)


def _drawer(report: Report, picks: Picks, names_seat: bool = True) -> Drawer | None:
    assert report.behind
    most, amount = _MEASURES[picks.measure]
    count = len(picks.picks)
    title = f"The {words.count(count, 'session')} {most}" if picks.out_of > count else "The sessions behind it"
    if picks.period != report.comparison.after:
        title += f", {picks.period.label(report.zone)}"
    cards = [
        _card(
            report,
            report.behind.sessions[picks.period, pick.session_id],
            amount.format(words.spent(pick.amount, 2)),
            names_seat and len(report.comparison.seats) > 1,
        )
        for pick in picks.picks
    ]
    return Drawer(title, cards) if cards else None


def _card(report: Report, opened: OpenSession, amount: str, names_seat: bool) -> Card:
    session = opened.session
    work = words.clipped(session.work, 60)
    facts = [moment_label(session.started_at, report.zone), words.count(session.steps, "step"), amount]
    held: Counter[str] = Counter()
    over_time = [holding.tokens for holding in opened.holdings]
    for tokens in over_time:
        held.update(tokens)
    named = {name for name, _ in held.most_common(_MOST_GROUPS) if name != "other"}
    groups = [name for name in held if name in named]
    columns = [
        [*(tokens.get(name, 0) for name in groups), sum(size for name, size in tokens.items() if name not in named)]
        for tokens in over_time
    ]
    peak = words.tokens(max(map(sum, columns), default=0))
    dearest = [(name, usd) for name, usd in opened.contents.most_common(_MOST_CONTENTS) if usd >= 0.005]
    return Card(
        title=f"{words.clipped(session.seat)} on {work}" if names_seat else work,
        cost=words.cost(session),
        facts=" · ".join(filter(None, facts)),
        caption=f"What its dearest context held, step by step. It reached {peak} tokens.",
        picture=small_stack(columns) if columns[1:] else None,
        legend=[*groups, "the rest"],
        contents=Table(["Dearest contents", "Cost"], [[name, words.usd(usd, 2)] for name, usd in dearest]),
        resume=f"To resume it on {session.machine}:",
        command=session.resume_command,
    )
