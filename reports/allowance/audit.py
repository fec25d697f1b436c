"""Makes the audits that commands and the weekly report ask for."""

from datetime import datetime, timedelta, tzinfo

from markupsafe import Markup

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account, read_accounts
from seatmeter.reports.allowance.chart import burn_up
from seatmeter.reports.allowance.estimate.standing import Standing, find_standing, find_windows
from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.parts import load_parts
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.allowance.tables import AuditTables
from seatmeter.reports.costs.coverage import unseen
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
    return _worth_showing([_audit_at(db, account, moment, now, zone, back) for account in read_accounts(db, only)])


def weekly_audits(db: Connection, week: Period, now: datetime, zone: tzinfo) -> list[Audit]:
    """Each account's window in which the week ended. One that began on the last day gives way to the one before."""
    audits = []
    for account in read_accounts(db):
        audit = _audit_at(db, account, now if now < week.end else week.end - _INSTANT, now, zone)
        if audit.reset_known and now >= week.end and audit.period.start > week.end - timedelta(1):
            audit = _audit_at(db, account, audit.period.start - _INSTANT, now, zone)
        audits.append(audit)
    return _worth_showing(audits)


def prepare_audit(db: Connection, standing: Standing, now: datetime, zone: tzinfo) -> Audit:
    account, window = standing.account, standing.ledger.window
    period = Period(window.start, window.end)
    previous = standing.earlier[-1] if standing.earlier and standing.reset_known else None
    known_before = previous and (previous.window.readings or (account.budget_usd and previous.used))
    stops = db.execute("select * from limit_stops(%s, %s, %s)", [account.name, window.start, standing.until])
    return Audit(
        owner=account,
        zone=zone,
        period=period,
        reset_known=standing.reset_known,
        running=standing.until < window.end,
        until=standing.until,
        ledger=standing.ledger,
        parts=load_parts(db, standing),
        earlier_fit=standing.earlier_fit,
        previous_percent=previous.used if previous and known_before else None,
        previous_ran_out_at=previous.ran_out_at() if previous and known_before else None,
        forecast=standing.forecast,
        limit_hits={row.limit_key: row.stops for row in stops},
        unseen=[stretch for stretch in unseen(db, period, now, zone) if stretch.machine in account.machines],
    )


def _audit_at(db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo, back: int = 0) -> Audit:
    standing = find_standing(db, account, find_windows(db, account, moment, now, zone), moment, now, zone)
    if back:
        return _audit_at(db, account, standing.ledger.window.start - _INSTANT, now, zone, back - 1)
    return prepare_audit(db, standing, now, zone)


def _worth_showing(audits: list[Audit]) -> list[Audit]:
    """Leaves out a login that was not used in its window, unless the settings name it or nothing would be left."""
    shown = [
        a for a in audits if a.owner.in_settings or a.parts.steps or a.readings or a.limit_hits or a.is_worth_telling
    ]
    return shown or audits[:1]
