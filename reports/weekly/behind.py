"""The sessions behind a week's causes, findings and seats, which the page lets a reader open."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.advice.figures import Advice
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.costs.causes import Cause
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.holdings import Holding, held_by
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.costs.sessions import SessionCost, sessions_in
from seatmeter.reports.periods import Period

# These keep the page under 2 MB, whatever the size of the team.
MOST_SEATS = 100
_FOR_ALL_SEATS = 200
_FOR_ONE_SEAT = 10
_FOR_A_REASON = 5
_STAGES = 48

# The column of session_measures.sql that a cause is about. The others are about the whole cost.
_MEASURES = {
    "steps": "steps",
    "context": "history_usd",
    "rebuilds": "rebuild_usd",
    "new_input": "new_input_usd",
    "output": "output_usd",
    "fast_mode": "fast_usd",
}


@dataclass(frozen=True)
class OpenSession:
    """`holdings` are those of its dearest context, and `contents` the dollars of all its contexts."""

    session: SessionCost
    holdings: list[Holding]
    contents: Counter[str]


class Pick(NamedTuple):
    """A session, and how much it has of the measure by which it was picked."""

    session_id: str
    amount: float


class Picks(NamedTuple):
    """The sessions with the most of `measure`, out of so many that have any."""

    period: Period
    measure: str
    picks: list[Pick]
    out_of: int


@dataclass(frozen=True)
class Behind:
    causes: dict[str, Picks]
    # In the order of the findings.
    findings: list[Picks]
    seats: dict[str, Picks]
    sessions: dict[tuple[Period, str], OpenSession]


def read_behind(db: Connection, whole: Comparison, fair: Comparison, advice: Advice) -> Behind:
    """The causes are those of `fair`. A fall has its sessions in the earlier period, where there was more of it."""
    before, after = whole.before, whole.after
    rows = {period: _measures(db, period, whole.team.members) for period in (before, after)}
    by_seat = defaultdict(list)
    for row in rows[after]:
        by_seat[row.seat].append(row)
    shown = [seat.name for seat in whole.seats if seat.name in by_seat][:MOST_SEATS]
    each = min(_FOR_ALL_SEATS // (len(shown) or 1), _FOR_ONE_SEAT)
    seats = {seat: _picks(after, "cost_usd", by_seat[seat], each) for seat in shown}
    findings = [_of_finding(finding, advice, after, rows[after]) for finding in advice.findings]
    causes = {}
    for cause in fair.causes:
        period, movers = after if cause.usd > 0 else before, _movers(cause, fair)
        own = [row for row in rows[period] if row.seat in movers]
        causes[cause.cause] = _picks(period, _MEASURES.get(cause.cause, "cost_usd"), own, _FOR_A_REASON)

    sessions = {}
    for period, found in rows.items():
        lists = [picks for picks in (*causes.values(), *findings, *seats.values()) if picks.period == period]
        wanted = {pick.session_id for picks in lists for pick in picks.picks}
        for opened in _opened(db, period, [row for row in found if row.session_id in wanted], whole.team.members):
            sessions[period, opened.session.session_id] = opened
    return Behind(causes, findings, seats, sessions)


def _measures(db: Connection, period: Period, seats: Sequence[str]) -> list[Any]:
    parameters = {"since": period.start, "until": period.end, "seats": list(seats)}
    return db.execute(sql_file("reports/session_measures"), parameters).fetchall()


def _movers(cause: Cause, fair: Comparison) -> set[str]:
    """The seats that moved a cause in its direction."""
    if cause.seats:
        return {seat for seat, usd in cause.seats.items() if usd * cause.usd > 0}
    if cause.cause in ("started", "stopped"):
        return {seat.name for seat in fair.seats if seat.status and seat.difference * cause.usd > 0}
    steady = [seat for seat in fair.seats if seat.is_steady]
    if cause.cause == "steps":
        steady = [seat for seat in steady if (seat.after.steps - seat.before.steps) * cause.usd > 0]
    return {seat.name for seat in steady}


def _of_finding(finding: Finding, advice: Advice, period: Period, rows: Sequence[Any]) -> Picks:
    savings = advice.what_if.savings[finding.policy].contexts
    usd = {saving.context_key: saving.usd for saving in savings if saving.seat in finding.seats}
    amounts = (Pick(row.session_id, sum(usd.get(key, 0) for key in row.contexts)) for row in rows)
    return _greatest(period, "saving_usd", amounts, _FOR_A_REASON)


def _picks(period: Period, measure: str, rows: Sequence[Any], most: int) -> Picks:
    return _greatest(period, measure, (Pick(row.session_id, getattr(row, measure)) for row in rows), most)


def _greatest(period: Period, measure: str, picks: Iterable[Pick], most: int) -> Picks:
    # A session on a model with no price is still one of its seat's.
    some = [pick for pick in picks if pick.amount > 0 or measure == "cost_usd"]
    return Picks(period, measure, sorted(some, key=lambda pick: -round(pick.amount, 6))[:most], len(some))


def _opened(db: Connection, period: Period, rows: Sequence[Any], seats: Sequence[str]) -> list[OpenSession]:
    if not rows:
        return []
    contexts = {row.session_id: row.contexts for row in rows}
    keys = [key for own in contexts.values() for key in own]
    held = held_by(db, period, keys, _STAGES)
    with sessions_in(db, Scope.of(period), ids=list(contexts), seats=seats) as sessions:
        opened = []
        for session in sessions:
            own = [held[key] for key in contexts[session.session_id] if key in held]
            usd = sum((context.usd for context in own), Counter[str]())
            opened.append(OpenSession(session, own[0].over_time if own else [], usd))
    return opened
