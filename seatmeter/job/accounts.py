"""The team's accounts as the settings and the machines give them, and their audits."""

from datetime import datetime, timedelta

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.job.session import Session
from seatmeter.reports.allowance.account import DEFAULT, Account
from seatmeter.reports.allowance.audit import Audit, prepare_audit
from seatmeter.reports.allowance.standing import find_standing, find_windows
from seatmeter.reports.layout.words import listed
from seatmeter.reports.periods import Period
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.times import parse_weekly

_INSTANT = timedelta(microseconds=1)


def team_accounts(session: Session) -> list[Account]:
    """A machine that names no account belongs to the only one, or else to `default`."""
    settings = session.settings
    named = {row.machine: row.account for row in session.db.execute("select machine, account from machine")}
    named |= {name: m.account for name, m in settings.machines.items() if name in named or not m.retired}
    names = list(dict.fromkeys([*settings.accounts, *sorted(filter(None, named.values()))]))
    default = names[0] if len(names) == 1 else DEFAULT
    if default not in names and (not names or None in named.values()):
        names.append(default)
    accounts = []
    for name in names:
        own = settings.accounts.get(name, AccountSettings())
        machines = sorted(machine for machine, account in named.items() if (account or default) == name)
        reset = parse_weekly(own.reset, f"accounts.{name}.reset") if own.reset else None
        accounts.append(Account(name, machines, name == default, reset, own.weekly_budget_usd))
    return accounts


def choose_account(accounts: list[Account], name: str | None) -> Account:
    known = listed([account.name for account in accounts], 12)
    matching = [account for account in accounts if name in (None, account.name)]
    if not matching:
        raise Misuse(f"--account: there is no account {name!r}. Use {known}, or add it to the settings.")
    if len(matching) > 1:
        raise Misuse(f"--account: there are several accounts, {known}. Name one.")
    return matching[0]


def audits_at(
    session: Session, db: Connection, moment: datetime, name: str | None = None, back: int = 0
) -> list[Audit]:
    """Each account's window that holds `moment`, or the one that lies `back` windows before it."""
    accounts = team_accounts(session)
    audits = []
    for account in [choose_account(accounts, name)] if name else accounts:
        audit = _audit(session, db, account, moment, len(accounts) > 1)
        for _ in range(back):
            audit = _audit(session, db, account, audit.period.start - _INSTANT, len(accounts) > 1)
        audits.append(audit)
    return audits


def weekly_allowance(session: Session, db: Connection, week: Period) -> list[Audit]:
    """The window in which the week ended. One that began on its last day gives way to the one before."""
    moment = session.now if session.now < week.end else week.end - _INSTANT
    accounts = team_accounts(session)
    audits = []
    for account in accounts:
        audit = _audit(session, db, account, moment, len(accounts) > 1)
        if audit.reset_known and session.now >= week.end and audit.period.start > week.end - timedelta(1):
            audit = _audit(session, db, account, audit.period.start - _INSTANT, len(accounts) > 1)
        audits.append(audit)
    return audits


def _audit(session: Session, db: Connection, account: Account, moment: datetime, several: bool) -> Audit:
    windows = find_windows(db, account, moment, session.now, session.zone)
    standing = find_standing(db, account, windows, moment, session.now, session.zone)
    return prepare_audit(db, standing, session.zone, several)
