"""The team's accounts as the settings and the machines give them, and their audits."""

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.job.session import Session
from seatmeter.reports.allowance.account import DEFAULT, Account
from seatmeter.reports.allowance.audit import Audit, weekly_audits
from seatmeter.reports.layout.words import listed
from seatmeter.reports.periods import Period
from seatmeter.settings.allowance import AccountSettings
from seatmeter.settings.times import parse_weekly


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


def weekly_allowance(session: Session, db: Connection, week: Period) -> list[Audit]:
    return weekly_audits(db, team_accounts(session), week, session.now, session.zone)
