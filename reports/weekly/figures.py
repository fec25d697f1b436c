"""The weekly report's one set of figures, from which PDF, mail, chat, JSON and terminal are laid out."""

from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo
from functools import cached_property

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.db.side_by_side import SideBySide
from seatmeter.reports.advice.figures import Advice, read_advice
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.followed_up import follow_up
from seatmeter.reports.advice.policies.policy import Parameters
from seatmeter.reports.advice.what_if import WhatIf, replay
from seatmeter.reports.allowance.audit import Audit, weekly_audits
from seatmeter.reports.compare.follow_up import FollowUp, follow_ups
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.compare.noticed.running_total import lasting_changes
from seatmeter.reports.costs.breakdown import read_breakdown
from seatmeter.reports.costs.comparison import Comparison, compare_costs
from seatmeter.reports.costs.contents import Content, contents_in, pieces_kept
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.costs.gaps import Gap, as_gaps, other_gaps
from seatmeter.reports.costs.holdings import Holding, held_by
from seatmeter.reports.costs.left_out import LeftOut, read_left_out
from seatmeter.reports.costs.sessions import SessionCost, dearest_sessions, sessions_of
from seatmeter.reports.costs.subagents import Subagents
from seatmeter.reports.costs.unlogged import Unlogged, unlogged_in
from seatmeter.reports.costs.work import EarlierCosts, NamedCost, Work, cost_by, earlier_costs, work_in
from seatmeter.reports.lookup.prices import price_remedy
from seatmeter.reports.periods import Period, day_label, week_of
from seatmeter.reports.weekly.behind import Behind, read_behind
from seatmeter.reports.weekly.changed import Changed
from seatmeter.reports.weekly.earlier import (
    Restatement,
    earlier_findings,
    lasting_shifts,
    measured_findings,
    restatements,
)
from seatmeter.reports.weekly.medians import PerStep
from seatmeter.reports.weekly.trend import Trend, read_trend, span_of

SESSIONS = 5
_STAGES = 240


@dataclass(frozen=True)
class Bought:
    """What the money bought, and where it went."""

    work: Work
    earlier: EarlierCosts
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
    """A field is in one person's report only if own.py narrows it to their seats."""

    week: Period
    now: datetime
    zone: tzinfo
    comparison: Comparison
    left_out: LeftOut
    trend: Trend
    is_trend_whole: bool
    advice: Advice
    bought: Bought
    dearest_context: DearestContext | None
    unlogged: Unlogged
    gaps: list[Gap]
    price_remedy: str
    restatements: list[Restatement]
    first_step_at: datetime | None
    last_step_at: datetime | None
    # Whether it is about one seat alone, so that the report can say "you".
    is_alone: bool
    allowance: list[Audit]
    changes: list[FollowUp]
    changed: Changed
    logged_changes: list[Change]
    # What the plans cost a month, if every plan that is in use has its fee set.
    fees_usd: float | None = None
    # Only the page needs it.
    behind: Behind | None = None
    # Only the team's report has this.
    people: dict[str, "Report"] = field(default_factory=dict)
    # Only a report on some seats has these.
    only_seats: frozenset[str] | None = None
    shared_accounts: list[str] = field(default_factory=list)
    team_median: PerStep | None = None

    @cached_property
    def like_for_like(self) -> Comparison:
        """The two periods without what is left out: the only fair basis for a change."""
        return _without(self.left_out, self.comparison)

    @property
    def unseen(self) -> list[Gap]:
        """What was not fully seen in this week."""
        return as_gaps(self.left_out.after)

    @property
    def unseen_before(self) -> list[Gap]:
        return as_gaps(self.left_out.before)

    @property
    def findings(self) -> list[Finding]:
        return self.advice.findings

    @property
    def healthy(self) -> str | None:
        """The sentence for a week with no finding. A week that is not whole gets no such verdict."""
        return None if (self.unseen and not self.is_narrowed) or self.is_running else self.advice.healthy

    @property
    def subagents(self) -> Subagents:
        return self.advice.subagents

    @property
    def is_running(self) -> bool:
        return self.comparison.after.end < self.week.end

    @property
    def is_complete(self) -> bool:
        """Whether every machine was fully seen in both weeks."""
        return not self.left_out

    @property
    def is_first_week(self) -> bool:
        """Whether the records begin in this week, and only the time before them is unknown."""
        begins = bool(self.first_step_at and self.week.start <= self.first_step_at < self.comparison.after.end)
        return begins and all(gap.cause == "before_first_sync" for gap in self.left_out.after)

    @cached_property
    def is_narrowed(self) -> bool:
        """Whether some machines are left out, and the report speaks of the rest as it would of the whole team."""
        if not self.left_out or self.is_first_week or not (self.unseen or self.like_for_like.team.before.steps):
            return False
        steps = {seat.name: max(seat.before.steps, seat.after.steps) for seat in self.comparison.seats}
        return self.left_out.leaves_enough(steps)

    @property
    def shown(self) -> Comparison:
        """What the headline and the tiles are about."""
        return self.like_for_like if self.is_narrowed else self.comparison

    @property
    def weeks_back(self) -> int:
        """It is over 1 where the week before has no work, so that an earlier one takes its place."""
        return round((self.comparison.after.start - self.comparison.before.start) / timedelta(weeks=1))

    @property
    def earlier_week(self) -> str:
        """What a sentence calls the week that this one is set against."""
        monday = self.comparison.before.start.astimezone(self.zone)
        return "the week before" if self.weeks_back == 1 else f"the week of {day_label(monday)}"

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
    def compares(self) -> bool:
        """Whether what is shown may be set against the week before."""
        return (self.is_complete or self.is_narrowed) and not self.has_short_history

    @property
    def change(self) -> float | None:
        """The change in cost on the machines that were seen in both weeks, or None where none is claimed."""
        return self.like_for_like.team.growth() if self.compares else None


def weekly_report(
    db: Connection,
    week: Period,
    now: datetime,
    zone: tzinfo,
    second_db: Connection | None = None,
    for_terminal: bool = False,
) -> Report:
    """A week that has not ended is set against the same stretch of the week before.

    `second_db` sees the same snapshot, and takes half of the work. What the terminal does not show is not read for it.
    """
    after = Period(week.start, min(week.end, now))
    before = _period_before(db, after, zone)
    stored = one(db, sql_file("reports/stored_steps"))
    left_out, earlier = read_left_out(db, before, after, now, zone), earlier_findings(db, week)
    measured = [each for each in measured_findings(db, before) if each.seat not in left_out.seats]
    with SideBySide(db, *filter(None, [second_db])) as both:
        from_pieces = both.read(_from_pieces, after)
        changes = both.read(_changes, week, after, now, zone)
        contents_before = both.read(contents_in, before)
        costs = both.read(compare_costs, before, after)
        breakdown = both.read(read_breakdown, before, after, None, with_sizes=not for_terminal)
        bought = both.read(_bought, after, zone, for_terminal)
        contents, what_if = from_pieces.result()
        advice = both.read(read_advice, after, what_if, zone, earlier, stored.is_alone)
        allowance = None if for_terminal else both.read(weekly_audits, week, now, zone)
        comparison = replace(
            costs.result(),
            breakdown=breakdown.result(),
            contents_before=contents_before.result(),
            contents_after=contents,
        )
        behind = (
            None
            if for_terminal
            else both.read(read_behind, comparison, _without(left_out, comparison), advice.result())
        )
        dearest_context = None if for_terminal else both.read(read_dearest_context, after, what_if)
        unlogged = both.read(unlogged_in, after)
    changed, followed_changes = changes.result()
    trend = read_trend(db, comparison, zone)
    return Report(
        week=week,
        now=now,
        zone=zone,
        comparison=comparison,
        left_out=left_out,
        trend=trend,
        is_trend_whole=_is_whole(db, span_of(after, zone), stored.first_step_at, now, zone),
        bought=bought.result(),
        dearest_context=dearest_context.result() if dearest_context else None,
        unlogged=unlogged.result(),
        gaps=other_gaps(db, comparison),
        price_remedy=price_remedy(db, now),
        restatements=restatements(db, week, trend, zone),
        logged_changes=changes_between(db, span_of(week, zone)),
        allowance=allowance.result() if allowance else [],
        changed=replace(changed, followed_up=follow_up(measured, what_if)),
        advice=advice.result(),
        changes=followed_changes,
        fees_usd=one(db, sql_file("statement/fees"), vars(after)).usd,
        behind=behind.result() if behind else None,
        **stored._asdict(),
    )


def _from_pieces(db: Connection, period: Period) -> tuple[list[Content], WhatIf]:
    """All that reads the whole period's pieces belongs in here, so that they are worked out once."""
    with pieces_kept(db, period):
        return contents_in(db, period), replay(db, period, Parameters())


def _changes(
    db: Connection, week: Period, so_far: Period, now: datetime, zone: tzinfo
) -> tuple[Changed, list[FollowUp]]:
    """Those that were noticed, and those that were logged. The setups take much memory, which is freed on return."""
    setups = Setups.read(db, so_far, zone)
    changed = Changed(setups.new(), lasting_changes(setups, lasting_shifts(db, week)), [])
    return changed, follow_ups(db, week, now, zone, setups)


def _without(left_out: LeftOut, whole: Comparison) -> Comparison:
    return whole.of_seats(left_out.kept(whole.team.members)) if left_out else whole


def _period_before(db: Connection, after: Period, zone: tzinfo) -> Period:
    """The same stretch of the last week that had work. A week with none is set against the one just before it."""
    query = """select max(at) as at from step
    where at < %(start)s and exists (select from step where at >= %(start)s and at < %(end)s)"""
    last = one(db, query, vars(after)).at
    weeks = round((after.start - week_of(last, zone).start) / timedelta(weeks=1)) if last else 1
    return after.shifted(-7 * weeks, zone)


def _is_whole(db: Connection, period: Period, first_step_at: datetime | None, now: datetime, zone: tzinfo) -> bool:
    """Whether all was seen in those weeks of the period that have records."""
    start = max(period.start, week_of(first_step_at or now, zone).start)
    return start < period.end and not unseen(db, Period(start, period.end), now, zone, compared=period)


def _bought(db: Connection, period: Period, zone: tzinfo, for_terminal: bool) -> Bought:
    work = work_in(db, period)
    return Bought(
        work,
        earlier_costs(db, work, period, zone),
        cost_by(db, period, "branch"),
        [] if for_terminal else cost_by(db, period, "skill"),
        [] if for_terminal else dearest_sessions(db, period, SESSIONS),
    )


def read_dearest_context(db: Connection, period: Period, what_if: WhatIf) -> DearestContext | None:
    row = max(what_if.costs.values(), key=lambda cost: (cost.cost_usd, -cost.context_key), default=None)
    if row is None or not row.cost_usd:
        return None
    session = sessions_of(db, period, [row.context_key])[row.context_key]
    return DearestContext(
        session, row.cost_usd, held_by(db, period, [row.context_key], _STAGES)[row.context_key].over_time
    )
