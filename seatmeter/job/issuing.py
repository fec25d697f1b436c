"""Writes the report that is due, and puts its mail and any warnings in the outbox."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from seatmeter.db.database import one, setting, store_setting
from seatmeter.delivery import outbox
from seatmeter.delivery.outbox import Kind, Route
from seatmeter.job.due import PREVIEWED_WEEK, monday_of
from seatmeter.job.session import Session
from seatmeter.reports.periods import Period

if TYPE_CHECKING:
    from seatmeter.letter import Letter


def report_folder(session: Session, week: Period) -> Path:
    return session.home.reports / monday_of(week, session.zone).isoformat()


def issue_week(session: Session, week: Period, route: Route | None) -> None:
    from seatmeter.job.reporting import build, envelope
    from seatmeter.reports.weekly.issued import record
    from seatmeter.reports.weekly.output import write_report

    report = build(session, week)
    letter = write_report(report, report_folder(session, week), envelope(session) if route else None)
    with session.db.transaction():
        record(session.db, report)
        if route:
            key = monday_of(week, session.zone).isoformat()
            _queue(session, Kind.week, key, letter, route)
            outbox.drop_others(session.db, Kind.week, [key], "another week's mail took its place")


def preview_week(session: Session, week: Period) -> None:
    """Writes the week so far, unless neither the steps nor the settings have changed since last time."""
    db, folder = session.db, report_folder(session, week)
    steps = one(db, "select count(*) as rows, sum(output_tokens) as output from step where at < %s", [session.now])
    state = hashlib.sha256(repr((steps, session.settings)).encode()).hexdigest()
    if setting(db, "previewed_state") == state and (folder / "report.pdf").exists():
        return

    from seatmeter.job.reporting import build
    from seatmeter.reports.weekly.output import write_report

    write_report(build(session, week), folder, None)
    store_setting(db, PREVIEWED_WEEK, monday_of(week, session.zone).isoformat())
    store_setting(db, "previewed_state", state)


def queue_warnings(session: Session, route: Route) -> None:
    """A warning waits only for as long as the forecast still calls for it."""
    warnings = []
    if _may_warn(session):
        from seatmeter.job.allowance_warning import due_warnings

        warnings = due_warnings(session)
    for key, letter in warnings:
        _queue(session, Kind.warning, key, letter, route)
    outbox.drop_others(session.db, Kind.warning, [key for key, _ in warnings], "the warning no longer holds")


def _may_warn(session: Session) -> bool:
    """Spares a team with nothing to forecast from the import of NumPy."""
    settings = session.settings
    if not (settings.mail and settings.mail.allowance_warning):
        return False
    has_budget = any(account.weekly_budget_usd for account in settings.accounts.values())
    return has_budget or one(session.db, "select exists (select from meter_reading)").exists


def _queue(session: Session, kind: Kind, key: str, letter: "Letter", route: Route) -> None:
    from seatmeter.job.reporting import envelope
    from seatmeter.letter import compose

    def message(message_id: str) -> bytes:
        addressed = envelope(session)
        assert addressed
        return compose(letter, addressed, session.now.astimezone(session.zone), message_id)

    outbox.queue(session.db, kind, key, letter.subject, message, route, session.now)
