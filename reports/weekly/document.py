"""report.json."""

from collections.abc import Iterable
from typing import Any

from seatmeter.reports.costs.contents import Content
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.sentences import Story

_LISTS = {
    "models": "model",
    "efforts": "effort",
    "repositories": "repository",
    "projects": "project",
    "machines": "machine",
    "runtimes": "runtime",
}


def document(story: Story) -> dict[str, Any]:
    report = story.report
    comparison, fair = report.comparison, report.like_for_like.team
    team, breakdown = comparison.team, comparison.breakdown
    return {
        "subject": story.subject,
        "week": comparison.after,
        "previous_week": comparison.before,
        "complete": report.is_complete and not report.is_running,
        "total": team.after,
        "previous": team.before,
        "unlogged_usd": report.unlogged.usd,
        "change": report.change,
        "shares": team.after.shares,
        "bridge": team.bridge,
        "causes": [
            {"cause": cause.cause, "usd": cause.usd, "label": cause.label, "evidence": cause.evidence}
            for cause in (report.like_for_like.causes if report.change is not None else ())
        ],
        "reporting_machines": None
        if report.is_complete
        else {"total": fair.after, "previous": fair.before, "bridge": fair.bridge},
        "left_out": report.left_out,
        "seats": [
            {"seat": seat.name, **seat.after.as_json(), "previous": seat.before, "bridge": seat.bridge}
            | {"status": seat.status, **breakdown.step_for_step(seat.name)}
            | {"runtimes": [part.name for part in breakdown.by("runtime", seat.members) if part.after.steps]}
            | {"contents": _contents(row for row in comparison.contents_after if row.seat == seat.name)}
            for seat in comparison.seats
        ],
        "contents": _contents(comparison.contents_after),
        "work": report.bought.work.as_json(report.bought.earlier),
        "sessions": report.bought.sessions,
        "branches": [
            {"branch": row.name, "repository": row.repository, "steps": row.steps, "cost_usd": row.cost_usd}
            for row in report.bought.branches
        ],
        "skills": [{"skill": row.name, "steps": row.steps, "cost_usd": row.cost_usd} for row in report.bought.skills],
        "days": [
            {"day": name, "steps": after.steps, "cost_usd": after.cost_usd}
            for name, _, after in breakdown.by("day")
            if after.steps or after.cost_usd
        ],
        **{key: _both_weeks(report, dimension) for key, dimension in _LISTS.items()},
        "trend": report.trend,
        "subagents": report.subagents.types,
        "fan_outs": report.subagents.fan_outs,
        "what_if": report.advice.what_if,
        "findings": report.findings,
        "settings_to_paste": report.advice.pastes,
        "gaps": [*report.unseen, *report.unseen_before, *report.gaps],
        "notes": [*filter(None, [story.caveats.short_history]), *story.caveats.notes],
        "restated": report.restatements,
        "allowance": report.allowance,
        "changes": report.changes,
        **report.changed.as_json(),
    }


def _both_weeks(report: Report, dimension: str) -> list[dict[str, Any]]:
    return [
        {dimension: name, "steps": after.steps, "cost_usd": after.cost_usd}
        | {"previous": {"steps": before.steps, "cost_usd": before.cost_usd}}
        for name, before, after in report.comparison.breakdown.by(dimension)
    ]


def _contents(contents: Iterable[Content]) -> list[dict[str, Any]]:
    """The rows of `seatmeter contents`."""
    rows: dict[object, dict[str, Any]] = {}
    for content in contents:
        piece = {"source": content.source, "name": content.name, "detail": content.detail}
        row = rows.setdefault(tuple(piece.values()), piece | {"tokens": 0, "carried_tokens": 0, "cost_usd": 0})
        for figure in ("tokens", "carried_tokens", "cost_usd"):
            row[figure] += getattr(content, figure)
    return sorted(rows.values(), key=lambda row: -round(row["cost_usd"], 6))
