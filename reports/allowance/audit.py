"""Makes the audits that commands and the weekly report ask for."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from markupsafe import Markup

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.chart import burn_up
from seatmeter.reports.allowance.figures import AuditFigures
from seatmeter.reports.allowance.parts import load_parts
from seatmeter.reports.allowance.sentences import Sentences
from seatmeter.reports.allowance.standing import Standing, find_standing, find_windows
from seatmeter.reports.allowance.tables import AuditTables
from seatmeter.reports.periods import Period

_INSTANT = timedelta(microseconds=1)
_SILENT = timedelta(1)


class Audit(AuditFigures):
    """One account's figures, with the sentences, tables and chart that templates lay out."""

    @property
    def says(self) -> Sentences:
        return Sentences(self)

    @property
    def tables(self) -> AuditTables:
        return AuditTables(self)

    def chart(self, height: int) -> Markup:
        return burn_up(self, height)


def audit_at(
    db: Connection, account: Account, moment: datetime, now: datetime, zone: tzinfo, one_of_several: bool, back: int = 0
) -> Audit:
    """The window that holds `moment`, or the one that lies `back` windows before it."""
    standing = find_standing(db, account, find_windows(db, account, moment, now, zone), moment, now, zone)
    if back:
        return audit_at(db, account, standing.ledger.window.start - _INSTANT, now, zone, one_of_several, back - 1)
    return prepare_audit(db, standing, zone, one_of_several)


def weekly_audits(
    db: Connection, accounts: Sequence[Account], week: Period, now: datetime, zone: tzinfo
) -> list[Audit]:
    """Each account's window in which the week ended. One that began on the last day gives way to the one before."""
    moment, several = now if now < week.end else week.end - _INSTANT, len(accounts) > 1
    audits = []
    for account in accounts:
        audit = audit_at(db, account, moment, now, zone, several)
        if audit.reset_known and now >= week.end and audit.period.start > week.end - timedelta(1):
            audit = audit_at(db, account, audit.period.start - _INSTANT, now, zone, several)
        audits.append(audit)
    return audits


def prepare_audit(db: Connection, standing: Standing, zone: tzinfo, one_of_several: bool) -> Audit:
    account, window = standing.account, standing.ledger.window
    previous = standing.earlier[-1] if standing.earlier and standing.reset_known else None
    known_before = previous and (previous.window.readings or (account.budget_usd and previous.used))
    return Audit(
        account=account.name,
        one_of_several=one_of_several,
        zone=zone,
        period=Period(window.start, window.end),
        reset_known=standing.reset_known,
        running=standing.until < window.end,
        until=standing.until,
        budget_usd=account.budget_usd,
        ledger=standing.ledger,
        parts=load_parts(db, standing),
        earlier_fit=standing.earlier_fit,
        previous_percent=previous.used if previous and known_before else None,
        forecast=standing.forecast,
        clearly_short=standing.clearly_short,
        limit_hits=_limit_hits(db, standing),
        machines_behind=_machines_behind(db, standing),
    )


def _limit_hits(db: Connection, standing: Standing) -> dict[str, int]:
    """Every seat and retry reports one stop anew, so hits with the same reset count once."""
    rows = db.execute(
        """select limit_type, count(distinct coalesce(date_trunc('hour', resets_at + '30 minutes'), at))
        from limit_hit
        where at >= %s and at < %s and machine = any(%s)
        group by 1 order by 1""",
        [standing.ledger.window.start, standing.until, standing.account.machines],
    )
    return dict(rows.fetchall())


def _machines_behind(db: Connection, standing: Standing) -> list[str]:
    """Those silent for a day, or not synced since a rise that their steps might explain."""
    rises = [span.end for span in standing.ledger.spans if span.unexplained >= 1]
    rows = db.execute(
        """select name from unnest(%s::text[]) as name
        left join machine as m on m.machine = name
        where m.retired is not true and coalesce(m.synced_at, '-infinity') < %s
        order by 1""",
        [standing.account.machines, max([standing.until - _SILENT, *rises])],
    )
    return [row.name for row in rows]
