"""Works out the team's accounts from the settings and the transcripts, and stores them for the reports."""

from collections.abc import Sequence
from typing import NamedTuple

from psycopg import sql

from seatmeter.db.database import Connection
from seatmeter.etl.transform.account_rules import (
    KEY,
    Assignment,
    client_of,
    find_assignment,
    is_plan,
    login_names,
    usual_runtimes,
)
from seatmeter.settings.allowance import DEFAULT_ACCOUNT, AccountSettings
from seatmeter.settings.model import Settings


class _AccountRow(NamedTuple):
    """seatmeter/db/tables/accounts.py says what each column means."""

    place: int
    name: str
    runtime: str
    machines: list[str]
    logins: list[str]
    typed_names: list[str]
    reset: str | None
    budget_usd: float | None
    paid_by_key: bool
    in_settings: bool
    label: str = ""


def assign_accounts(db: Connection, settings: Settings) -> None:
    """Brings the tables account and account_of up to date. The caller holds the lock for deriving."""
    found = find_assignment(db, settings)
    names = [*found.named, *(found.account_of[payer] for payer in found.seen), *found.account_of.values()]
    in_order = dict.fromkeys(names or [found.default])
    accounts = [_account(settings, found, name, place) for place, name in enumerate(in_order)]
    with db.transaction():
        _store(db, "account", _AccountRow._fields, [each._replace(label=_label(each, accounts)) for each in accounts])
        payers = [(*payer, name) for payer, name in found.account_of.items()]
        _store(db, "account_of", ("runtime", "machine", "login", "account"), payers)


def _account(settings: Settings, found: Assignment, name: str, place: int) -> _AccountRow:
    own = settings.accounts.get(name, AccountSettings())
    seen = [payer for payer in found.seen if found.account_of[payer] == name]
    logins = sorted({payer.login for payer in seen if not is_plan(payer)} - {"", KEY})
    unnamed, usual = login_names(found.seen), usual_runtimes()
    return _AccountRow(
        place,
        name,
        runtime=seen[0].runtime if seen else usual.get(name, usual[DEFAULT_ACCOUNT]),
        machines=sorted({payer.machine for payer, account in found.account_of.items() if account == name}),
        logins=logins,
        # A reading follows its account when the settings give that a name.
        typed_names=[name, *(unnamed[login] for login in logins), *[""] * (name == found.default)],
        reset=own.reset,
        budget_usd=own.weekly_budget_usd,
        paid_by_key=bool(seen) and all(payer.login == KEY for payer in seen),
        in_settings=name in found.named,
    )


def _label(account: _AccountRow, accounts: list[_AccountRow]) -> str:
    others = [other for other in accounts if other is not account and (other.budget_usd or not other.paid_by_key)]
    client = client_of(account.runtime)
    if account.name in usual_runtimes() and all(other.runtime != account.runtime for other in others):
        return client.title if others or client.default_account != DEFAULT_ACCOUNT else ""
    return account.name if others or (account.paid_by_key and len(accounts) > 1) else ""


def _store(db: Connection, table: str, columns: Sequence[str], rows: Sequence[tuple[object, ...]]) -> None:
    """Every command comes here, so the table is written only if its rows differ."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(table)
    if sorted(db.execute(sql.SQL("select {} from {}").format(*names))) != sorted(rows):
        db.execute(sql.SQL("delete from {1}").format(*names))
        with db.cursor().copy(sql.SQL("copy {1} ({0}) from stdin").format(*names)) as copy:
            for row in rows:
                copy.write_row(row)
