"""What is worth doing next, in words."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import tzinfo
from itertools import product, zip_longest

from seatmeter.db.database import Connection
from seatmeter.reports.advice.ranking import Claim
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.costs.sessions import sessions_of
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Finding:
    """`seat`, `context` and `session` are where most of the saving lies. `command` lists the evidence.

    `measure` names what the saving is spent on today. A reminder has been given twice, and the report gives it a line.
    """

    kind: str
    seat: str
    usd: float
    evidence: str
    remark: str
    action: str
    context: str
    status: str
    seats: list[str]
    policy: str
    session: str
    command: str
    measure: str
    is_reminder: bool


def seats_of(claim: Claim) -> list[str]:
    return list(claim.savings.by(lambda saving: saving.seat))


def describe(
    db: Connection,
    claims: list[Claim],
    period: Period,
    zone: tzinfo,
    earlier: set[tuple[str, str]],
    worn_out: set[tuple[str, str]],
    alone: bool,
    has_colleagues: bool,
) -> list[Finding]:
    sessions = sessions_of(db, period, [claim.savings.dearest.context_key for claim in claims])
    clients, findings = read_clients(db), []
    for claim in claims:
        remedy, savings, seats = claim.remedy, claim.savings, seats_of(claim)
        session = sessions.get(savings.dearest.context_key)
        label = session.label(zone) if session else ""
        week = period.start.astimezone(zone).date()
        of_seat = f" --seat {shlex.quote(seats[0])}" if len(seats) == 1 and has_colleagues else ""
        findings.append(
            Finding(
                kind=remedy.kind,
                seat=seats[0],
                usd=savings.usd,
                evidence=remedy.evidence("You" if alone else words.seats(seats), savings),
                remark=remedy.remark,
                action=" ".join([_action(claim, clients), *_needed_versions(db, claim, clients, period)]),
                context=savings.dearest.context,
                status="continuing" if earlier.intersection(product((remedy.name, remedy.kind), seats)) else "new",
                seats=seats,
                policy=remedy.name,
                session=label.removeprefix(f"{seats[0]} on ") if alone else label,
                command=f"seatmeter what-if --week {week} --show {remedy.name}{of_seat}",
                measure=remedy.measure,
                is_reminder=claim.is_among(worn_out),
            )
        )
    return findings


def _action(claim: Claim, clients: Clients) -> str:
    """What to do, in each client that the seats use.

    Where two clients' actions differ by one word, the second client's title and word follow it in brackets.
    """
    by_runtime = claim.savings.by(lambda saving: saving.runtime)
    if len(by_runtime) > 1 and all(claim.remedy.settings(clients[name], own) for name, own in by_runtime.items()):
        return "Use the report's “Settings to paste”."
    (_, action), *others = (
        (clients[name].title, claim.remedy.action(clients[name], by_runtime[name])) for name in sorted(by_runtime)
    )
    for title, other in others:
        these, those = (re.findall(r"`[^`]*`|[^\s:]+", text) for text in (action, other))
        differences = [(this, that) for this, that in zip_longest(these, those) if this != that]
        if len(differences) == 1 and all(differences[0]):
            [(this, that)] = differences
            action = action.replace(this, f"{this} (in {title}, {that})")
        elif differences:
            action = f"{action} In {title}, {other}"
    return words.capitalised(action)


def _needed_versions(db: Connection, claim: Claim, clients: Clients, period: Period) -> Iterator[str]:
    """A sentence for each client of which the work ran a version that is too old for the action."""
    query = "select distinct version from step where context_key = any(%s) and at >= %s and at < %s"
    for runtime, own in claim.savings.by(lambda saving: saving.runtime).items():
        if first := clients[runtime].first_versions.get(claim.remedy.name):
            ran = db.execute(query, [[saving.context_key for saving in own.contexts], period.start, period.end])
            if any([] < _numbers(row.version) < _numbers(first) for row in ran):
                yield f"It needs {clients[runtime].title} {first} or later."


def _numbers(version: str) -> list[int]:
    return [*map(int, re.findall(r"\d+", version))]
