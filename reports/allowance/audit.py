"""Makes the audits that commands and the weekly report ask for."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from markupsafe import Markup

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account, read_accounts
from seatmeter.reports.allowance.chart import burn_up
from seatmeter.reports.allowance.estimate.standing import Standing, find_standing
from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.meters import other_meters
from seatmeter.reports.allowance.overruns import load_overruns
from seatmeter.reports.allowance.parts import load_parts
from seatmeter.reports.allowance.questions import gateway_question, whose_question
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.allowance.tables import AuditTables
from seatmeter.reports.costs.coverage import Unseen, unseen
from seatmeter.reports.periods import Period

_INSTANT = timedelta(microseconds=1)


class Audit(AuditFigures):
    """One account's figures, with the sentences, tables and chart that its sections hold."""

    @property
    def says(self) -> Sentences:
        return Sentences(self)

    @property
    def tables(self) -> AuditTables:
        return AuditTables(self)

    def chart(self, height: int) -> Markup:
        return burn_up(self, height)


def audits_at(
    db: Connection, moment: datetime, now: datetime, zone: tzinfo, back: int = 0, only: str | None = None
) -> list[Audit]:
    """Each account's window that holds `moment`, or the one that lies `back` windows before it."""
    standings = [_standing(db, account, moment, now, zone, back) for account in read_accounts(db, only)]
    return _worth_showing(prepare_audits(db, standings, now, zone))


def weekly_audits(db: Connection, week: Period, now: datetime, zone: tzinfo) -> list[Audit]:
    """Each account's window in which the week ended. One that began on the last day gives way to the one before."""
    standings = []
    for account in read_accounts(db):
        standing = find_standing(db, account, now if now < week.end else week.end - _INSTANT, now, zone)
        start = standing.ledger.window.start
        if standing.reset_known and now >= week.end and start > week.end - timedelta(1):
            standing = find_standing(db, account, start - _INSTANT, now, zone)
        standings.append(standing)
    return _worth_showing(prepare_audits(db, standings, now, zone, Period(week.start, min(week.end, now))))


def spent_audits(db: Connection, accounts: Sequence[Account], now: datetime, zone: tzinfo) -> list[Audit]:
    """Those of the accounts that are used up now."""
    standings = (find_standing(db, account, now, now, zone) for account in accounts)
    return prepare_audits(db, [each for each in standings if each.reset_known and each.ledger.ran_out_at()], now, zone)


def prepare_audits(
    db: Connection, standings: Sequence[Standing], now: datetime, zone: tzinfo, week: Period | None = None
) -> list[Audit]:
    """With a `week`, the hours lost and the money beyond the plan are those of that week, and not of the window."""
    # Looking for gaps reads every machine, so it is done once for the windows that run and once for those that ended.
    gaps: dict[bool, list[Unseen]] = {}
    for runs in (True, False):
        if windows := [each.ledger.window for each in standings if (each.ledger.window.end >= now) == runs]:
            gaps[runs] = unseen(db, Period(min(w.start for w in windows), max(w.end for w in windows)), now, zone)
    return [_audit(db, each, gaps[each.ledger.window.end >= now], now, zone, week) for each in standings]


def _audit(
    db: Connection, standing: Standing, gaps: list[Unseen], now: datetime, zone: tzinfo, week: Period | None
) -> Audit:
    account, ledger, window = standing.account, standing.ledger, standing.ledger.window
    counted, parts = Period(window.start, standing.until), load_parts(db, standing)
    previous = standing.earlier[-1] if standing.earlier and standing.reset_known else None
    if previous and not (previous.window.readings or (account.budget_usd and previous.used)):
        previous = None
    query = "select * from limit_stops(%s, %s, %s, %s)"
    stops = db.execute(query, [account.name, account.machines, counted.start, counted.end])
    question = gateway_question(account) if ledger.used is None else whose_question(db, account, counted, window.end)
    return Audit(
        owner=account,
        zone=zone,
        period=Period(window.start, window.end),
        length=standing.length,
        reset_known=standing.reset_known,
        running=standing.until < window.end,
        until=standing.until,
        ledger=ledger,
        parts=parts,
        earlier_fit=standing.earlier_fit,
        previous=previous,
        forecast=standing.forecast,
        limit_hits={row.limit_key: row.stops for row in stops},
        other_meters=other_meters(db, standing, now) if standing.until == now else [],
        # Without a sign of a subscription, fast mode may just be on somebody's key.
        overruns=load_overruns(db, account, week or counted, bool(parts.fast_usd and (ledger.used or account.logins))),
        question=question,
        unseen=[
            gap
            for gap in gaps
            if gap.machine in account.machines
            and (gap.start or window.start) < window.end
            and (gap.end or window.end) > window.start
        ],
    )


def _standing(db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo, back: int) -> Standing:
    standing = find_standing(db, account, moment, now, zone)
    return _standing(db, account, standing.ledger.window.start - _INSTANT, now, zone, back - 1) if back else standing


def _worth_showing(audits: list[Audit]) -> list[Audit]:
    """Leaves out a login that was not used in its window, unless the settings name it or nothing would be left."""
    shown = [
        a for a in audits if a.owner.in_settings or a.parts.steps or a.readings or a.limit_hits or a.is_worth_telling
    ]
    return shown or audits[:1]
