"""Readings of a meter, and which of them say something new."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account

WEEK = timedelta(7)
# Sessions that run side by side hear of a rise at different moments.
LAG_POINTS = 2
_CORRECTION = timedelta(minutes=2)


class MeterReading(NamedTuple):
    at: datetime
    percent: float
    source: str = "typed"
    resets_at: datetime | None = None
    session: int | None = None
    session_started_at: datetime | None = None
    length: timedelta = WEEK


def load_readings(db: Connection, account: Account, since: datetime, until: datetime) -> list[MeterReading]:
    query = "select * from account_readings(%s, %s, %s::text[], %s, %s)"
    return [
        MeterReading(*row)
        for row in db.execute(query, [account.name, account.machines, account.typed_names, since, until])
    ]


def nearest_reset(db: Connection, account: Account, moment: datetime, now: datetime) -> list[MeterReading]:
    """The last reading before `moment` that carried a reset, however old. Else the first one since."""
    rows = db.execute("select * from nearest_reset(%s, %s, %s, %s)", [account.name, account.machines, moment, now])
    return [MeterReading(**row._asdict()) for row in rows]


def new_readings(readings: Sequence[MeterReading]) -> list[MeterReading]:
    """One window's readings, less those that are stale, repeated or corrected. Any fall left is real."""
    kept: list[MeterReading] = []
    changes = _changes(readings)
    for index, (reading, changed) in enumerate(changes):
        last = kept[-1] if kept else None
        if last is None:
            kept.append(reading)
        elif reading.source == "typed":
            if last.source == "typed" and reading.at - last.at <= _CORRECTION:
                kept.pop()
            if not kept or reading.percent < 100 or kept[-1].percent < 100:
                kept.append(reading)
        elif reading.percent > last.percent:
            kept.append(reading)
        elif reading.percent < last.percent - LAG_POINTS:
            started_since = reading.session_started_at and reading.session_started_at > last.at
            following = [later.percent for later, _ in changes[index + 1 : index + 5]]
            borne_out = len(following) > 1 and all(reading.percent <= p < last.percent for p in following)
            is_stray = not reading.percent and following and following[0] >= last.percent
            if (changed or started_since or borne_out) and not is_stray:
                kept.append(reading)
    return kept


def _changes(readings: Sequence[MeterReading]) -> list[tuple[MeterReading, bool]]:
    """Leaves out a session's repeats, and marks each reading at which its session's figure moved.

    An idle session repeats an old figure, but never changes it. So a figure that moved is a fresh one.
    """
    shown: dict[int | None, float] = {}
    changes = []
    for reading in readings:
        if reading.source in ("typed", "limit_hit"):
            changes.append((reading, False))
        elif shown.get(reading.session) != reading.percent:
            changes.append((reading, reading.session in shown))
            shown[reading.session] = reading.percent
    return changes
