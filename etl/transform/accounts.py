"""Works out the team's accounts from the settings and the transcripts, and stores them for the reports."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from psycopg import sql

from seatmeter.db.database import Connection
from seatmeter.etl.rows.payers import GATEWAY, KEY, METER_PREFIX, is_named
from seatmeter.etl.transform.account_rules import Assignment, find_assignment, usual_runtimes
from seatmeter.etl.transform.subscriptions import Payer, client_of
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
    plan_usd_a_month: float | None
    billing: str
    unknown_machines: list[str]
    has_gateway: bool
    in_settings: bool
    label: str = ""


def assign_accounts(db: Connection, settings: Settings) -> None:
    """Brings the tables account and account_of up to date. The caller holds the lock for deriving."""
    found = find_assignment(db, settings)
    names = [*found.named, *(found.account_of[payer] for payer in found.seen), *found.account_of.values()]
    payers_of: dict[str, list[Payer]] = defaultdict(list)
    for payer in found.seen:
        payers_of[found.account_of[payer]].append(payer)
    machines_of = defaultdict(set)
    for payer, name in found.account_of.items():
        machines_of[name].add(payer.machine)
    accounts = [
        _account(settings, found, name, place, payers_of[name], sorted(machines_of[name]))
        for place, name in enumerate(dict.fromkeys(names or [found.default]))
    ]
    with db.transaction():
        _store(db, "account", _AccountRow._fields, [each._replace(label=_label(each, accounts)) for each in accounts])
        payers = [(*payer, name, _billing(payer, name, settings)) for payer, name in found.account_of.items()]
        _store(db, "account_of", ("runtime", "machine", "login", "account", "billing"), payers)


def _billing(payer: Payer, account: str, settings: Settings) -> str:
    """An account that lists the gateway says that its subscription is behind it. A budget is no subscription."""
    own = settings.accounts.get(account)
    if own and payer.login == GATEWAY and GATEWAY in own.logins and KEY not in own.logins and not own.weekly_budget_usd:
        return "subscription"
    return payer.billing


def _account(
    settings: Settings,
    found: Assignment,
    name: str,
    place: int,
    seen: Sequence[Payer],
    machines: list[str],
) -> _AccountRow:
    own, usual = settings.accounts.get(name, AccountSettings()), usual_runtimes()
    logins = sorted({payer.login for payer in seen if is_named(payer.login) or payer.login.startswith(METER_PREFIX)})
    own_names = {found.own_names[payer] for payer in seen if payer in found.own_names} - {*found.account_of.values()}
    billed = {_billing(payer, name, settings) for payer in seen}
    return _AccountRow(
        place,
        name,
        runtime=seen[0].runtime if seen else usual.get(name, usual[DEFAULT_ACCOUNT]),
        machines=machines,
        logins=logins,
        # A reading follows its account when the settings give that a name, or when it joins another.
        typed_names=[name, *sorted(own_names), *[""] * (name == found.default)],
        reset=own.reset,
        budget_usd=own.weekly_budget_usd,
        plan_usd_a_month=own.plan_usd_a_month,
        billing=min(billed, key=("subscription", "token", "local").index, default="subscription"),
        unknown_machines=sorted({p.machine for p in seen if p.place in found.unknown and p.billing == "subscription"}),
        has_gateway=any(payer.login == GATEWAY for payer in seen),
        in_settings=name in found.named,
    )


def _label(account: _AccountRow, accounts: list[_AccountRow]) -> str:
    others = [
        other for other in accounts if other is not account and (other.budget_usd or other.billing == "subscription")
    ]
    client = client_of(account.runtime)
    if account.name in usual_runtimes() and all(other.runtime != account.runtime for other in others):
        return client.title if others or client.default_account != DEFAULT_ACCOUNT else ""
    return account.name if others or (account.billing != "subscription" and len(accounts) > 1) else ""


def _store(db: Connection, table: str, columns: Sequence[str], rows: Sequence[tuple[object, ...]]) -> None:
    """Every command comes here, so the table is written only if its rows differ."""
    names = sql.SQL(", ").join(map(sql.Identifier, columns)), sql.Identifier(table)
    if sorted(db.execute(sql.SQL("select {} from {}").format(*names))) != sorted(rows):
        db.execute(sql.SQL("delete from {1}").format(*names))
        with db.cursor().copy(sql.SQL("copy {1} ({0}) from stdin").format(*names)) as copy:
            for row in rows:
                copy.write_row(row)
