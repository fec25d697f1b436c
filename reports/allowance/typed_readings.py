"""Lists the readings of the meter, and finds the account that a typed one is for."""

from datetime import UTC, datetime, timedelta, tzinfo
from typing import Any

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.errors import Misuse
from seatmeter.reports.allowance.account import Account, read_accounts
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import say, show_table
from seatmeter.reports.layout.words import listed
from seatmeter.settings.allowance import DEFAULT_ACCOUNT

_IN_A_TABLE, _TIME_IN_A_TABLE = 40, timedelta(weeks=2)
_SOURCES = {"typed": "typed", "statusline": "status line", "limit_hit": "limit hit", "transcript": "transcript"}


def account_for_reading(db: Connection, name: str | None, now: datetime) -> Account:
    """Without a name, it is an account whose meter people read themselves. A login unused for a week is not meant."""
    accounts = read_accounts(db, name)
    if len(accounts) > 1:
        rows = db.execute("select distinct account from charges(%s, %s)", [now - timedelta(7), now])
        used = {row.account for row in rows}
        metered = [each for each in accounts if each.has_meter and each.client.how_to_read_meter] or accounts
        accounts = [each for each in metered if each.in_settings or each.name in used] or metered
    if len(accounts) > 1:
        known = listed([account.name for account in accounts], 12)
        raise Misuse(f"--account: there are several accounts, {known}. Name one.")
    [account] = accounts
    if account.budget_usd is not None:
        raise Misuse(
            f"accounts.{account.name}: it has a weekly budget, so no meter. Remove weekly_budget_usd to use readings."
        )
    if not account.has_meter:
        raise Misuse(f"--account: {account.name} is no subscription, so it has no meter. Name another account.")
    return account


def print_readings(db: Connection, only: str | None, format: str, zone: tzinfo) -> None:
    names = {typed_name: account.name for account in read_accounts(db) for typed_name in account.typed_names}
    machines = [machine for account in read_accounts(db, only) for machine in account.machines]
    # A table has room for the latest readings only, so it does not read the others.
    latest = one(db, sql_file("allowance/latest_sighting"), [machines]).at
    since = latest - _TIME_IN_A_TABLE if latest and format == "table" else datetime.min.replace(tzinfo=UTC)
    found = db.execute(sql_file("allowance/distinct_readings"), [since])
    rows = [row._asdict() | {"account": names.get(row.account or "", row.account or DEFAULT_ACCOUNT)} for row in found]
    if only:
        rows = [row for row in rows if row["account"] == only]
    columns = ["id", "at", "account", "used_percent", "source", "machine", "resets_at"]
    print_as(format, zone, terminal=lambda: _show_readings(rows, zone), columns=columns, rows=rows)


def _show_readings(rows: list[dict[str, Any]], zone: tzinfo) -> None:
    """Shows every typed reading and the latest of the others."""
    if not rows:
        return say("There are no readings. Add one with `seatmeter meter PERCENT`.")
    shown = [row for row in rows[:-_IN_A_TABLE] if row["id"]] + rows[-_IN_A_TABLE:]
    cells = [
        [
            str(row["id"] or ""),
            f"{row['at'].astimezone(zone):%Y-%m-%d %H:%M}",
            row["account"],
            _SOURCES[row["source"]],
            f"{row['used_percent']:g}%",
        ]
        for row in shown
    ]
    show_table(Table(["Id", "Time", "Account", "From", "Used"], cells, names=4))
    if not all(row["id"] for row in rows):
        say("Of the readings from machines, these are the latest. --format csv has them all.")
