"""A period's advice, as the weekly report lays it out."""

from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.advice.findings import Finding, find, marked
from seatmeter.reports.advice.what_if import Policy, WhatIf, replay
from seatmeter.reports.costs.subagents import Subagents, read_subagents
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Advice:
    findings: list[Finding]
    healthy: str | None
    effort: str | None
    what_if: WhatIf
    subagents: Subagents


def read_advice(
    db: Connection, period: Period, zone: tzinfo, earlier: set[tuple[str, str]] | None, alone: bool = False
) -> Advice:
    """`earlier` holds the kind and seat of the last report's findings, or is None if no report was issued."""
    what_if, subagents = replay(db, period, Policy()), read_subagents(db, period)
    found = find(what_if, subagents)
    if found and earlier is None:
        before = period.shifted(-7, zone)
        earlier = {(f.kind, f.seat) for f in find(replay(db, before, Policy()), read_subagents(db, before))}
    return Advice(marked(found, earlier or set()), None, None, what_if, subagents)
