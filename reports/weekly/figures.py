"""The weekly report's one set of figures, from which PDF, mail, JSON and terminal are laid out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any

from seatmeter.db.database import Connection, one
from seatmeter.reports.advice.figures import Advice, read_advice
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.audit import Audit, weekly_audits
from seatmeter.reports.compare.follow_up import FollowUp, follow_ups
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.costs.comparison import Comparison, compare_costs, compare_periods
from seatmeter.reports.costs.gaps import Gap, other_gaps, silent_machines
from seatmeter.reports.costs.subagents import Subagents
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period, day_label
from seatmeter.reports.weekly import earlier
from seatmeter.reports.weekly.trend import Trend, read_trend, span_of

_SEATS_IN_THE_CHART = 3


@dataclass(frozen=True)
class Report:
    week: Period
    now: datetime
    zone: tzinfo
    comparison: Comparison
    # The same two periods without the silent machines: the only fair basis for a change.
    like_for_like: Comparison
    trend: Trend
    context_over_time: dict[str, list[tuple[datetime, int]]]
    advice: Advice
    silent: list[Gap]
    gaps: list[Gap]
    restatements: list[earlier.Restatement]
    first_step_at: datetime | None
    last_step_at: datetime | None
    allowance: list[Audit]
    changes: list[FollowUp]
    logged_changes: list[Change]

    @property
    def findings(self) -> list[Finding]:
        return self.advice.findings

    @property
    def subagents(self) -> Subagents:
        return self.advice.subagents

    @property
    def what_if(self) -> WhatIf:
        return self.advice.what_if

    @property
    def is_running(self) -> bool:
        return self.comparison.after.end < self.week.end

    @property
    def is_comparable(self) -> bool:
        team = self.like_for_like.team
        return bool(team.before.cost_usd) and team.is_priced

    @property
    def short_history(self) -> str | None:
        """Says so where the records begin well inside the week before."""
        first, before = self.first_step_at, self.comparison.before
        if not first or not before.start + timedelta(days=1) <= first < before.end:
            return None
        local = first.astimezone(self.zone)
        return f"The records begin on {local:%A}, {day_label(local)}, so the week before may not be whole."

    @property
    def notes(self) -> list[str]:
        total = self.comparison.team.after
        if total.unfinished_steps <= 0.05 * total.steps:
            return []
        share = words.percent(total.unfinished_steps / total.steps)
        return [f"{share} of steps were logged before their reply ended, so their output is a lower bound."]

    def as_json(self) -> dict[str, Any]:
        comparison, fair = self.comparison, self.like_for_like.team
        team = comparison.team

        def both(dimension: str) -> list[dict[str, Any]]:
            return [
                {dimension: name, "steps": after.steps, "cost_usd": after.cost_usd}
                | {"previous": {"steps": before.steps, "cost_usd": before.cost_usd}}
                for name, before, after in comparison.breakdown.by(dimension)
            ]

        return {
            "week": comparison.after if self.is_running else self.week,
            "previous_week": comparison.before,
            "complete": not self.is_running and not self.silent,
            "total": team.after,
            "previous": team.before,
            "change": fair.growth() if self.is_comparable else None,
            "shares": team.after.shares,
            "bridge": team.bridge,
            "reporting_machines": {"total": fair.after, "previous": fair.before, "bridge": fair.bridge}
            if self.silent
            else None,
            "seats": [
                {"seat": seat.name, **seat.after.as_json(), "previous": seat.before, "bridge": seat.bridge}
                | {"status": seat.status, **comparison.breakdown.step_for_step(seat.name)}
                for seat in comparison.seats
            ],
            "days": [
                {"day": name, "steps": after.steps, "cost_usd": after.cost_usd}
                for name, _, after in comparison.breakdown.by("day")
                if after.steps
            ],
            **{f"{dimension}s": both(dimension) for dimension in ("model", "effort", "project", "machine")},
            "trend": self.trend,
            "subagents": self.subagents.types,
            "fan_outs": self.subagents.fan_outs,
            "what_if": self.what_if,
            "findings": self.findings,
            "gaps": [*self.silent, *self.gaps],
            "notes": [*filter(None, [self.short_history]), *self.notes],
            "restated": self.restatements,
            "allowance": self.allowance,
            "changes": self.changes,
        }


def weekly_report(
    db: Connection,
    week: Period,
    now: datetime,
    zone: tzinfo,
    accounts: Sequence[Account] = (),
    second_db: Connection | None = None,
) -> Report:
    """A week that has not ended is set against the same stretch of the week before.

    Most of the queries use one core each, so a second connection to the same snapshot takes some of them.
    """
    after = Period(week.start, min(week.end, now))
    before = after.shifted(-7, zone)
    with ThreadPoolExecutor(1) as aside:
        allowance = aside.submit(weekly_audits, second_db or db, accounts, week, now, zone)
        changes = aside.submit(follow_ups, second_db or db, week, now, zone)
        comparison = compare_periods(db, before, after)
        silent = silent_machines(db, after, now, zone)
        names = [gap.machine for gap in silent if gap.machine]
        trend = read_trend(db, comparison, zone)
        return Report(
            week=week,
            now=now,
            zone=zone,
            comparison=comparison,
            like_for_like=compare_costs(db, before, after, without_machines=names) if silent else comparison,
            trend=trend,
            context_over_time=_context_over_time(db, comparison),
            advice=read_advice(db, after, zone, earlier.earlier_findings(db, week)),
            silent=silent,
            gaps=other_gaps(db, comparison),
            restatements=earlier.restatements(db, week, trend, zone),
            **one(db, "select min(at) as first_step_at, max(at) as last_step_at from step")._asdict(),
            logged_changes=changes_between(db, span_of(week, zone)),
            allowance=allowance.result(),
            changes=changes.result(),
        )


def _context_over_time(db: Connection, comparison: Comparison) -> dict[str, list[tuple[datetime, int]]]:
    dearest = sorted(comparison.seats, key=lambda seat: -seat.before.cost_usd - seat.after.cost_usd)
    points: dict[str, list[tuple[datetime, int]]] = {seat.name: [] for seat in dearest[:_SEATS_IN_THE_CHART]}
    for seat, hour, tokens in db.execute(
        "select * from context_over_time(%s, %s, %s) order by hour",
        [comparison.before.start, comparison.after.end, list(points)],
    ):
        points[seat].append((hour, tokens))
    return points
