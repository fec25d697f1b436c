"""Builds the weekly report for a session."""

from seatmeter.db.database import one, same_snapshot
from seatmeter.errors import Misuse
from seatmeter.job.accounts import team_accounts
from seatmeter.job.session import Session
from seatmeter.reports.periods import Period, last_complete_week, week_of
from seatmeter.reports.weekly.figures import Report, weekly_report


def default_week(session: Session) -> Period:
    """The last complete week, or the current one while there are no steps before it."""
    session.refresh()
    current = week_of(session.now, session.zone)
    first = one(session.db, "select min(at) as at from step").at
    return current if first and current.start <= first < session.now else last_complete_week(session.now, session.zone)


def latest_week_with_work(session: Session) -> Period | None:
    """The default week if it has steps, or else the latest that has."""
    week = default_week(session)
    last = one(session.db, "select max(at) as at from step where at < %s", [session.now]).at
    in_week = one(session.db, "select exists (select from step where at >= %s and at < %s)", [week.start, week.end])
    return week if in_week.exists else last and week_of(last, session.zone)


def chosen_week(session: Session, text: str | None) -> Period:
    """The week that `--week` names."""
    if text is None:
        return default_week(session)
    week = week_of(session.now if text.lower() == "current" else session.time(text, "--week"), session.zone)
    if week.start > session.now:
        raise Misuse(f"--week: the week of {text} has not begun. Give an earlier date, or `current`.")
    return week


def build(session: Session, week: Period, for_terminal: bool = False) -> Report:
    with session.snapshot() as db, same_snapshot(db, session.conninfo) as second_db:
        return weekly_report(db, week, session.now, session.zone, team_accounts(session), second_db, for_terminal)
