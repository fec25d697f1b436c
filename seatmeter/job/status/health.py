"""Joins the settings with what the database says about how things stand."""

from datetime import timedelta

from seatmeter.job.due import next_report
from seatmeter.job.session import Session
from seatmeter.job.status.figures import NextReport, Status, read_status


def status_of(session: Session, stale_after: timedelta) -> Status:
    """Wrong mail settings show through the last run, since a monitor may not be given the password."""
    mails = session.settings.mail is not None
    with session.snapshot() as db:
        due = next_report(session, mails)
        upcoming = NextReport(due.week, due.at, mails) if due else None
        known = {row.machine for row in db.execute("select machine from machine")}
        problems = [
            f"{name}: it has never been synced. Run `seatmeter sync`."
            for name, machine in session.settings.machines.items()
            if name not in known and not machine.retired
        ]
        return read_status(db, session.now, session.zone, stale_after, upcoming, mails, problems)
