"""A period's advice, as the weekly report lays it out."""

from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.advice.findings import Finding, describe, seats_of
from seatmeter.reports.advice.policies.history import LessOutput
from seatmeter.reports.advice.ranking import best_claims
from seatmeter.reports.advice.what_if import WhatIf
from seatmeter.reports.costs.subagents import Subagents, read_subagents
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period

_MOST_STEPS_WITHOUT_OUTPUT = 0.05
# By the share of the cost that less output would have saved.
_EFFORT_ANSWERS = ((0.1, "Yes."), (0.03, "A little."), (0, "Hardly."))


@dataclass(frozen=True)
class Advice:
    """`healthy` speaks for a week with no finding. `effort` answers whether lower effort would help."""

    findings: list[Finding]
    healthy: str | None
    effort: str | None
    what_if: WhatIf
    subagents: Subagents


def read_advice(
    db: Connection, period: Period, what_if: WhatIf, zone: tzinfo, earlier: set[tuple[str, str]], alone: bool = False
) -> Advice:
    """`what_if` is the period's replay. `earlier` holds the kind and seat of the findings before these."""
    claims = best_claims(what_if)
    findings = describe(db, claims, period, zone, earlier, alone) if claims else []
    healthy = None if findings else _healthy(what_if)
    return Advice(findings, healthy, _effort(what_if), what_if, read_subagents(db, period))


def findings_of(what_if: WhatIf) -> set[tuple[str, str]]:
    """The kind and seat of the findings that a report on the replayed period would have had."""
    return {(claim.remedy.kind, seat) for claim in best_claims(what_if) for seat in seats_of(claim)}


def _healthy(what_if: WhatIf) -> str | None:
    total = what_if.total
    if not total.cost_usd or not is_priced_enough(total.steps, total.unpriced_steps):
        return None
    return "This was a healthy week. None of the remedies that Seatmeter checks would have saved enough to matter."


def _effort(what_if: WhatIf) -> str | None:
    """Effort acts through output, which is paid for when it is written and again in every step that carries it."""
    total, cut = what_if.total, what_if.parameters.output_cut
    share = next((each.share for each in what_if.ranked if isinstance(each.policy, LessOutput)), None)
    if share is None or total.steps_without_output > _MOST_STEPS_WITHOUT_OUTPUT * total.steps:
        return None
    writing = (total.output_usd + total.placeholder_usd) / (total.cost_usd + total.placeholder_usd)
    carrying = max(share / cut - writing, 0)
    answer = next(answer for least, answer in _EFFORT_ANSWERS if round(share, 2) >= least)
    is_estimate = total.placeholder_usd > 0.05 * total.output_usd
    return (
        f"{answer} Writing output, thinking included, took {'an estimated ' * is_estimate}{words.percent(writing)} of "
        f"the cost, and carrying it as history took {words.percent(carrying)}. With {words.percent(cut)} less of it, "
        f"the week would have cost about {words.percent(share)} less."
    )
