"""The weekly report's one set of figures, from which PDF, mail, chat, JSON and terminal are laid out."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.advice.figures import Advice, findings_of, read_advice
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.allowance.audit import Audit, weekly_audits
from seatmeter.reports.compare.follow_up import FollowUp, follow_ups
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.costs.comparison import Comparison, compare_costs
from seatmeter.reports.costs.contents import Holding, holdings_over_time
from seatmeter.reports.costs.gaps import Gap, other_gaps, unseen_gaps
from seatmeter.reports.costs.price_remedy import price_remedy
from seatmeter.reports.costs.sessions import SessionCost, dearest_sessions, sessions_of
from seatmeter.reports.costs.subagents import Subagents
from seatmeter.reports.costs.unlogged import Unlogged, unlogged_in
from seatmeter.reports.costs.work import NamedCost, Work, cost_by, earlier_median_usd, work_in
from seatmeter.reports.periods import Period, week_of
from seatmeter.reports.weekly.earlier import Restatement, earlier_findings, restatements
from seatmeter.reports.weekly.shared import shared_figures
from seatmeter.reports.weekly.trend import Trend, read_trend, span_of

_SESSIONS = 5


@dataclass(frozen=True)
class Bought:
    """What the money bought, and where it went."""

    work: Work
    earlier_median_usd: float | None
    branches: list[NamedCost]
    skills: list[NamedCost]
    sessions: list[SessionCost]


@dataclass(frozen=True)
class DearestContext:
    session: SessionCost
    cost_usd: float
    holdings: list[Holding]


@dataclass(frozen=True)
class Report:
    week: Period
    now: datetime
    zone: tzinfo
    comparison: Comparison
    # The same two periods on the machines that were fully seen in both: the only fair basis for a change.
    like_for_like: Comparison
    trend: Trend
    is_trend_whole: bool
    advice: Advice
    bought: Bought
    dearest_context: DearestContext | None
    unlogged: Unlogged
    # What was not fully seen in this week, and in the week before.
    unseen: list[Gap]
    unseen_before: list[Gap]
    gaps: list[Gap]
    price_remedy: str
    restatements: list[Restatement]
    first_step_at: datetime | None
    last_step_at: datetime | None
    # Whether all that is stored is one seat's, so that the report can say "you".
    is_alone: bool
    allowance: list[Audit]
    changes: list[FollowUp]
    logged_changes: list[Change]

    @property
    def findings(self) -> list[Finding]:
        return self.advice.findings

    @property
    def healthy(self) -> str | None:
        """The sentence for a week with no finding. A week that is not whole gets no such verdict."""
        return None if self.unseen or self.is_running else self.advice.healthy

    @property
    def subagents(self) -> Subagents:
        return self.advice.subagents

    @property
    def is_running(self) -> bool:
        return self.comparison.after.end < self.week.end

    @property
    def is_complete(self) -> bool:
        """Whether every machine was fully seen in both weeks."""
        return not self.unseen and not self.unseen_before

    @property
    def has_short_history(self) -> bool:
        """Whether the records begin well inside the week before, so that it may not be whole."""
        first, before = self.first_step_at, self.comparison.before
        return bool(first and before.start + timedelta(days=1) <= first < before.end)

    @property
    def is_comparable(self) -> bool:
        """Whether the whole team's figures may be set against the week before."""
        return self.is_complete and not self.has_short_history

    @property
    def change(self) -> float | None:
        """The change in cost, or None where none is claimed.

        Work may have moved to a machine that was not seen, so with one missing even a fall on the others is not.
        """
        growth = None if self.has_short_history else self.like_for_like.team.growth()
        return growth if self.is_complete or (growth or 0) > 0 else None


def weekly_report(
    db: Connection,
    week: Period,
    now: datetime,
    zone: tzinfo,
    second_db: Connection | None = None,
    for_terminal: bool = False,
) -> Report:
    """A week that has not ended is set against the same stretch of the week before.

    Most of the queries use one core each, so a second connection to the same snapshot takes some of them.
    The terminal shows no allowance or chart, so those are not read for it.
    """
    after = Period(week.start, min(week.end, now))
    before = after.shifted(-7, zone)
    stored = one(db, sql_file("reports/stored_steps"))
    other = second_db or db
    earlier = earlier_findings(db, week)
    shared = shared_figures(db, other, before, after, replays_before=earlier is None)
    comparison = shared.comparison
    if shared.remedies_before:
        earlier = findings_of(shared.remedies_before)
    with ThreadPoolExecutor(1) as aside:
        advice = aside.submit(read_advice, other, after, shared.what_if, zone, earlier or set(), stored.is_alone)
        changes = aside.submit(follow_ups, other, week, now, zone)
        both, shown = Period(before.start, after.end), span_of(after, zone)
        unseen, unseen_before = (unseen_gaps(db, period, now, zone, both) for period in (after, before))
        missing = sorted({gap.machine for gap in (*unseen, *unseen_before) if gap.machine})
        trend = read_trend(db, comparison, zone)
        return Report(
            week=week,
            now=now,
            zone=zone,
            comparison=comparison,
            like_for_like=compare_costs(db, before, after, without_machines=missing) if missing else comparison,
            trend=trend,
            is_trend_whole=_is_whole(db, shown, stored.first_step_at, now, zone),
            bought=_bought(db, after, zone),
            dearest_context=None if for_terminal else _dearest_context(db, after, shared.what_if),
            unlogged=unlogged_in(db, after),
            unseen=unseen,
            unseen_before=[gap for gap in unseen_before if gap not in unseen],
            gaps=other_gaps(db, comparison),
            price_remedy=price_remedy(db, now),
            restatements=restatements(db, week, trend, zone),
            logged_changes=changes_between(db, span_of(week, zone)),
            allowance=[] if for_terminal else weekly_audits(db, week, now, zone),
            advice=advice.result(),
            changes=changes.result(),
            **stored._asdict(),
        )


def _is_whole(db: Connection, period: Period, first_step_at: datetime | None, now: datetime, zone: tzinfo) -> bool:
    """Whether all was seen in those weeks of the period that have records."""
    start = max(period.start, week_of(first_step_at or now, zone).start)
    return start < period.end and not unseen_gaps(db, Period(start, period.end), now, zone, period)


def _bought(db: Connection, period: Period, zone: tzinfo) -> Bought:
    work = work_in(db, period)
    return Bought(
        work,
        earlier_median_usd(db, period, zone) if work.pull_requests else None,
        cost_by(db, period, "branch"),
        cost_by(db, period, "skill"),
        dearest_sessions(db, period, _SESSIONS),
    )


def _dearest_context(db: Connection, period: Period, what_if: WhatIf) -> DearestContext | None:
    row = max(what_if.costs.values(), key=lambda cost: (cost.cost_usd, -cost.context_key), default=None)
    if row is None or not row.cost_usd:
        return None
    session = sessions_of(db, period, [row.context_key])[row.context_key]
    return DearestContext(session, row.cost_usd, holdings_over_time(db, period, row.context_key))
