"""A period's advice, as the weekly report lays it out."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.advice.findings import Finding, describe
from seatmeter.reports.advice.levers import effort_answer, model_line
from seatmeter.reports.advice.pastes import Paste, pastes_for
from seatmeter.reports.advice.ranking import LEAST_USD, best_claims
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.subagents import Subagents, read_subagents
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.periods import Period

# A finding shrinks to a line once it has been given so often in so many weeks.
_MOST_TIMES, _REMEMBERED_WEEKS = 2, 8


@dataclass(frozen=True)
class Advice:
    """`healthy` speaks for a week with no finding. `effort` and `model` say what less of either would have saved."""

    findings: list[Finding]
    pastes: list[Paste]
    healthy: str | None
    effort: str | None
    model: str | None
    what_if: WhatIf
    subagents: Subagents


def read_advice(
    db: Connection,
    period: Period,
    what_if: WhatIf,
    zone: tzinfo,
    earlier: set[tuple[str, str]],
    alone: bool = False,
    seats: Collection[str] | None = None,
) -> Advice:
    """`what_if` is the period's replay. `earlier` holds the policy and seat of the findings before these.

    With `seats` it is one person's advice, so whatever is read here must keep to those.
    """
    worn = _worn_out(db, period, zone, with_people=seats is not None)
    claims = best_claims(what_if, worn)
    findings = describe(db, claims, period, zone, earlier, worn, alone, bool(seats) or not alone) if claims else []
    return Advice(
        findings,
        pastes_for(claims, read_clients(db)),
        None if findings else _without_findings(what_if),
        effort_answer(what_if),
        model_line(what_if),
        what_if,
        read_subagents(db, period, seats),
    )


def _worn_out(db: Connection, period: Period, zone: tzinfo, with_people: bool) -> set[tuple[str, str]]:
    """The policy and seat of the findings that earlier reports have given often enough."""
    asked = [with_people, period.shifted(-7 * _REMEMBERED_WEEKS, zone).start, period.start]
    times = Counter((row.policy, row.seat) for row in db.execute(sql_file("reports/given_findings"), asked))
    return {finding for finding, count in times.items() if count >= _MOST_TIMES}


def _without_findings(what_if: WhatIf) -> str | None:
    total = what_if.total
    if not total.cost_usd or not is_priced_enough(total.steps, total.unpriced_steps):
        return None
    return f"No setting or habit that Seatmeter can advise would have saved ${LEAST_USD} this week."
