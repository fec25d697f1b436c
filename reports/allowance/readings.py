"""Readings of the weekly meter, and which of them say something new."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account

# Sessions that run side by side hear of a rise at different moments.
LAG_POINTS = 2
_CORRECTION = timedelta(minutes=2)


class Reading(NamedTuple):
    at: datetime
    percent: float
    source: str = "typed"
    resets_at: datetime | None = None
    session: int | None = None
    session_started_at: datetime | None = None


def load_readings(db: Connection, account: Account, since: datetime, until: datetime) -> list[Reading]:
    rows = db.execute(
        """select distinct r.at, r.used_percent, r.source, r.resets_at, r.context_key, c.started_at, r.id
        from meter_reading as r
        left join context as c using (context_key)
        where r.at between %(since)s and %(until)s and (
            r.machine = any(%(machines)s) or r.account = %(name)s
            or (r.source = 'typed' and r.account is null and %(is_default)s)
        )
        order by r.at, r.id, r.used_percent, r.context_key, r.resets_at""",
        vars(account) | {"since": since, "until": until},
    )
    return [Reading(*row[:-1]) for row in rows]


def nearest_reset(db: Connection, account: Account, moment: datetime, now: datetime) -> list[Reading]:
    """The last reading before `moment` that carried a reset, however old; else the first since."""
    rows = db.execute(
        """with carried as not materialized (
            select at, used_percent, source, resets_at from meter_reading
            where machine = any(%(machines)s) and resets_at > at and resets_at < at + interval '7 days'
        )
        select * from (
            (select * from carried where at <= %(moment)s order by at desc limit 1)
            union all
            (select * from carried where at > %(moment)s and at <= %(now)s order by at limit 1)
        ) as either
        order by at limit 1""",
        {"machines": account.machines, "moment": moment, "now": now},
    )
    return [Reading(*row) for row in rows]


def new_readings(readings: Sequence[Reading]) -> list[Reading]:
    """One window's readings, less those that are stale, repeated or corrected. Any fall left is real."""
    kept: list[Reading] = []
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
            if changed or started_since or borne_out:
                kept.append(reading)
    return kept


def _changes(readings: Sequence[Reading]) -> list[tuple[Reading, bool]]:
    """Without a session's repeats. True where the session's figure moved, which an idle one's cannot."""
    shown: dict[int | None, float] = {}
    changes = []
    for reading in readings:
        if reading.source != "statusline":
            changes.append((reading, False))
        elif shown.get(reading.session) != reading.percent:
            changes.append((reading, reading.session in shown))
            shown[reading.session] = reading.percent
    return changes
