"""Records and removes the readings of the meter that people type."""

import re
from datetime import datetime

from seatmeter.db.database import Connection, one
from seatmeter.errors import Misuse
from seatmeter.settings.allowance import DEFAULT_ACCOUNT


def parse_percent(text: str) -> float:
    said = re.fullmatch(r"\s*(\d+(?:[.,]\d{1,2})?|\d+\.\d+)\s*%?\s*", text, re.ASCII)
    percent = float(said[1].replace(",", ".")) if said else None
    if percent is None or percent > 100:
        raise Misuse(
            f"meter: {text!r} is not a percentage from 0 to 100. "
            "Give the share of the week that is used, as in `seatmeter meter 25`."
        )
    return percent


def add_reading(db: Connection, account: str, at: datetime, percent: float) -> int:
    # A reading of the unnamed account follows it when the settings give it a name.
    name = None if account == DEFAULT_ACCOUNT else account
    query = "insert into typed_reading (account, at, used_percent) values (%s, %s, %s) returning id"
    return int(one(db, query, [name, at, percent]).id)


def remove_reading(db: Connection, text: str) -> float:
    number = int(text) if re.fullmatch(r"[0-9]{1,9}", text) else None
    row = db.execute("delete from typed_reading where id = %s returning used_percent", [number]).fetchone()
    if row is None:
        raise Misuse(f"meter remove: there is no reading {text!r}. `seatmeter meter list` shows their ids.")
    return float(row.used_percent)
