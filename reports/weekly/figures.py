"""The weekly report's one set of figures, from which PDF, mail, JSON and terminal are laid out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any

from seatmeter.db.database import Connection, one
from seatmeter.reports.advice import findings
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.what_if import Policy, WhatIf, replay
from seatmeter.reports.costs.comparison import Comparison, compare_costs, compare_periods
from seatmeter.reports.costs.gaps import Gap, other_gaps, silent_machines
from seatmeter.reports.costs.subagents import Subagents, read_subagents
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period, day_label
from seatmeter.reports.weekly import issued
from seatmeter.reports.weekly.trend import Trend, read_trend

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
    subagents: Subagents
    what_if: WhatIf
    findings: list[Finding]
    silent: list[Gap]
    gaps: list[Gap]
    restatements: list[issued.Restatement]
    first_step_at: datetime | None
    last_step_at: datetime | None
    allowance: Sequence[Any] = ()
    changes: Sequence[Any] = ()
    logged_changes: Sequence[Any] = ()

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


def weekly_report(db: Connection, week: Period, now: datetime, zone: tzinfo) -> Report:
    """A week that has not ended is set against the same stretch of the week before."""
    after = Period(week.start, min(week.end, now))
    before = after.shifted(-7, zone)
    comparison = compare_periods(db, before, after)
    silent = silent_machines(db, after, now, zone)
    names = [gap.machine for gap in silent if gap.machine]
    trend = read_trend(db, comparison, zone)
    what_if, subagents = replay(db, after, Policy()), read_subagents(db, after)
    found = findings.find(what_if, subagents)
    return Report(
        week=week,
        now=now,
        zone=zone,
        comparison=comparison,
        like_for_like=compare_costs(db, before, after, without_machines=names) if silent else comparison,
        trend=trend,
        context_over_time=_context_over_time(db, comparison),
        subagents=subagents,
        what_if=what_if,
        findings=findings.marked(found, _earlier_findings(db, week, zone)) if found else [],
        silent=silent,
        gaps=other_gaps(db, comparison),
        restatements=issued.restatements(db, week, trend, zone),
        **one(db, "select min(at) as first_step_at, max(at) as last_step_at from step")._asdict(),
    )


def _earlier_findings(db: Connection, week: Period, zone: tzinfo) -> set[tuple[str, str]]:
    """Those of the last report; before there is one, those that the week before would have had."""
    earlier = issued.earlier_findings(db, week)
    if earlier is None:
        before = week.shifted(-7, zone)
        earlier = {(f.kind, f.seat) for f in findings.find(replay(db, before, Policy()), read_subagents(db, before))}
    return earlier


def _context_over_time(db: Connection, comparison: Comparison) -> dict[str, list[tuple[datetime, int]]]:
    dearest = sorted(comparison.seats, key=lambda seat: -seat.before.cost_usd - seat.after.cost_usd)
    points: dict[str, list[tuple[datetime, int]]] = {seat.name: [] for seat in dearest[:_SEATS_IN_THE_CHART]}
    for seat, hour, tokens in db.execute(
        "select * from context_over_time(%s, %s, %s) order by hour",
        [comparison.before.start, comparison.after.end, list(points)],
    ):
        points[seat].append((hour, tokens))
    return points
