"""What is worth doing next, in words."""

import shlex
from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.advice.ranking import Claim
from seatmeter.reports.costs.clients import CLIENT_NAMES
from seatmeter.reports.costs.sessions import sessions_of
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Finding:
    """`seat`, `context` and `session` are where most of the saving lies. `command` lists the evidence."""

    kind: str
    seat: str
    usd: float
    evidence: str
    action: str
    context: str
    status: str
    seats: list[str]
    policy: str
    session: str
    command: str


def seats_of(claim: Claim) -> list[str]:
    return list(claim.savings.by(lambda saving: saving.seat))


def describe(
    db: Connection, claims: list[Claim], period: Period, zone: tzinfo, earlier: set[tuple[str, str]], alone: bool
) -> list[Finding]:
    sessions = sessions_of(db, period, [claim.savings.dearest.context_key for claim in claims])
    findings = []
    for claim in claims:
        remedy, savings, seats = claim.remedy, claim.savings, seats_of(claim)
        session = sessions.get(savings.dearest.context_key)
        label = session.label(zone) if session else ""
        week = period.start.astimezone(zone).date()
        of_seat = f" --seat {shlex.quote(seats[0])}" if len(seats) == 1 and not alone else ""
        findings.append(
            Finding(
                kind=remedy.kind,
                seat=seats[0],
                usd=savings.usd,
                evidence=remedy.evidence("You" if alone else words.listed(seats, 4), savings),
                action=_action(claim),
                context=savings.dearest.context,
                status="continuing" if any((remedy.kind, seat) in earlier for seat in seats) else "new",
                seats=seats,
                policy=remedy.name,
                session=label.removeprefix(f"{seats[0]} on ") if alone else label,
                command=f"seatmeter what-if --week {week} --show {remedy.name}{of_seat}",
            )
        )
    return findings


def _action(claim: Claim) -> str:
    by_runtime = claim.savings.by(lambda saving: saving.runtime)
    actions = {runtime: claim.remedy.action(runtime, savings) for runtime, savings in by_runtime.items()}
    if len(set(actions.values())) > 1:
        return " ".join(f"In {CLIENT_NAMES[runtime]}, {action}" for runtime, action in actions.items())
    action = next(iter(actions.values()))
    return action[0].upper() + action[1:]
