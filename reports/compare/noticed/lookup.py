"""The changes that each week's report notices. Nothing is stored, so a change's id says where to look for it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, tzinfo

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.noticed.figures import A_WEEK, HISTORY, LATEST, Noticed, Setups
from seatmeter.reports.compare.noticed.sentences import what_changed
from seatmeter.reports.compare.noticed.stints import read_stints, within
from seatmeter.reports.periods import Period, week_of


def noticed_by_week(db: Connection, period: Period, zone: tzinfo) -> Iterator[tuple[Noticed, bool]]:
    """Each change in the weeks that the period touches, and whether it still held in the week after."""
    week = week_of(period.start, zone)
    stints = read_stints(db, Period(week.start - HISTORY, period.end))
    week = week_of(max(week.start, min((own[0].at for own in stints.values()), default=period.end)), zone)
    while week.start < period.end:
        known, next_week = Period(week.start - HISTORY, week.end), week_of(week.end, zone)
        so_far = Period(week.start, min(week.end, period.end))
        for change in Setups(db, so_far, zone, {seat: within(own, known) for seat, own in stints.items()}).new():
            yield change, change.shift.holds_in(within(stints[change.seat], next_week))
        week = next_week


def find_noticed(db: Connection, id: str, now: datetime, zone: tzinfo) -> Change:
    days = []
    with suppress(ValueError):
        days = [datetime.strptime(day, "%Y%m%d").replace(tzinfo=zone) for day in re.findall(r"^\w+-(2\d{7})-", id)]
    for day in days:
        for change, _ in noticed_by_week(db, Period(day, min(day + LATEST + A_WEEK, now)), zone):
            if change.id == id:
                return Change(id, change.at, what_changed([change]), change.seat)
    raise Misuse(f"--change: there is no change {id}. `seatmeter change list` shows them.")
