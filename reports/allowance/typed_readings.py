"""Records, lists and removes the readings that people type."""

import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.errors import Misuse
from seatmeter.reports.allowance.account import DEFAULT, Account
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import say, show_table

_IN_A_TABLE = 40
_SOURCES = {"typed": "typed", "statusline": "status line", "limit_hit": "limit hit", "transcript": "transcript"}


def parse_percent(text: str) -> float:
    said = re.fullmatch(r"\s*(\d+(?:[.,]\d{1,2})?|\d+\.\d+)\s*%?\s*", text, re.ASCII)
    percent = float(said[1].replace(",", ".")) if said else None
    if percent is None or percent > 100:
        raise Misuse(
            f"meter: {text!r} is not a percentage from 0 to 100. "
            "Give the share of the week that is used, as in `seatmeter meter 25`."
        )
    return percent


def add_reading(db: Connection, account: Account, at: datetime, percent: float) -> int:
    # A reading of the unnamed account follows it when the settings give it a name.
    name = None if account.name == DEFAULT else account.name
    query = "insert into typed_reading (account, at, used_percent) values (%s, %s, %s) returning id"
    return int(one(db, query, [name, at, percent]).id)


def remove_reading(db: Connection, text: str) -> float:
    number = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None
    row = db.execute("delete from typed_reading where id = %s returning used_percent", [number]).fetchone()
    if row is None:
        raise Misuse(f"meter remove: there is no reading {text!r}. `seatmeter meter list` shows their ids.")
    return float(row.used_percent)


def print_readings(db: Connection, accounts: Sequence[Account], only: str | None, format: str, zone: tzinfo) -> None:
    names = {typed_name: account.name for account in accounts for typed_name in account.typed_names}
    found = db.execute(sql_file("allowance/distinct_readings"))
    rows = [row._asdict() | {"account": names.get(row.account or "", row.account or DEFAULT)} for row in found]
    rows = [row for row in rows if only in (None, row["account"])]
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
    if len(shown) < len(rows):
        say("Older readings from machines are left out. --format csv has them all.")
