"""Chooses a week, and builds its report."""

from seatmeter.db.database import one, same_snapshot
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.installation import Installation
from seatmeter.reports.periods import Period, last_complete_week, week_of
from seatmeter.reports.weekly.figures import Report, weekly_report


def default_week(installation: Installation) -> Period:
    """The last complete week, or the current one while there are no steps before it."""
    refresh(installation)
    current = week_of(installation.now, installation.zone)
    first = one(installation.db, "select min(at) as at from step").at
    return (
        current
        if first and current.start <= first < installation.now
        else last_complete_week(installation.now, installation.zone)
    )


def latest_week_with_work(installation: Installation) -> Period | None:
    """The default week if it has steps, or else the latest that has."""
    week = default_week(installation)
    last = one(installation.db, "select max(at) as at from step where at < %s", [installation.now]).at
    in_week = one(
        installation.db, "select exists (select from step where at >= %s and at < %s)", [week.start, week.end]
    )
    return week if in_week.exists else last and week_of(last, installation.zone)


def chosen_week(installation: Installation, text: str | None) -> Period:
    """The week that `--week` names."""
    if text is None:
        return default_week(installation)
    week = week_of(
        installation.now if text.lower() == "current" else installation.time(text, "--week"), installation.zone
    )
    if week.start > installation.now:
        raise Misuse(f"--week: the week of {text} has not begun. Give an earlier date, or `current`.")
    return week


def build(installation: Installation, week: Period, for_terminal: bool = False) -> Report:
    with snapshot(installation) as db, same_snapshot(db, installation.conninfo) as second_db:
        return weekly_report(db, week, installation.now, installation.zone, second_db, for_terminal)
