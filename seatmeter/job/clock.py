"""Notices a clock that has jumped, so that one run at a wrong time sends nothing.

A run is measured against the runs just before it. So if the next run agrees with it, that one goes ahead.
"""

from datetime import datetime, timedelta
from itertools import pairwise

from seatmeter.db.database import Connection, one

# How many earlier runs it takes to know how often runs come.
_RUNS_FOR_A_RHYTHM = 8
# Until then they may be started by hand, so a pause is doubted only if it hides nearly a whole week.
_PAUSE_BETWEEN_FIRST_RUNS = timedelta(days=6)
# However seldom runs come, a longer pause than this is doubted.
_LONGEST_PAUSE = timedelta(days=60)
_SLACK = timedelta(hours=1)
_RECENT_WORK = timedelta(days=14)


def clock_has_jumped(db: Connection, run_id: int, now: datetime) -> bool:
    query = "select started_at from run where id < %s order by id desc limit %s"
    earlier = [row.started_at for row in db.execute(query, [run_id, _RUNS_FOR_A_RHYTHM])]
    return bool(earlier) and (_is_behind(db, earlier, now) or _is_ahead(db, earlier, now))


def _is_behind(db: Connection, earlier: list[datetime], now: datetime) -> bool:
    """One later run may itself have been wrong. A second one, or work up to its time, bears it out."""
    later = [started_at > now + _SLACK for started_at in earlier[:2]]
    return later[0] and (later[1:] == [True] or _has_steps_after(db, max(now + _SLACK, earlier[0] - _RECENT_WORK)))


def _is_ahead(db: Connection, earlier: list[datetime], now: datetime) -> bool:
    """Far more time has passed than between any of the last runs, and nobody worked in it."""
    if len(earlier) < _RUNS_FOR_A_RHYTHM and now - earlier[0] < _PAUSE_BETWEEN_FIRST_RUNS:
        return False
    usual_pause = max((after - before for after, before in pairwise(earlier)), default=timedelta(0))
    expected_by = earlier[0] + min(_LONGEST_PAUSE, _SLACK + 2 * usual_pause)
    return now > expected_by and not _has_steps_after(db, expected_by)


def _has_steps_after(db: Connection, moment: datetime) -> bool:
    return bool(one(db, "select exists (select from step where at > %s)", [moment]).exists)
