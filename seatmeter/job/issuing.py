"""Writes the weekly report that is due, and puts its letter in the outbox."""

import hashlib
from pathlib import Path

from seatmeter.db.database import one, setting, store_setting
from seatmeter.delivery.outbox import LetterKind, Outbox, find_letter
from seatmeter.delivery.queries import query
from seatmeter.job.due import PREVIEWED_WEEK, Due, basis_of, monday_of, needs_correction, next_report
from seatmeter.job.run_log import RunEntry
from seatmeter.job.session import Session
from seatmeter.reports.layout.moments import moment_label
from seatmeter.reports.layout.words import listed
from seatmeter.reports.periods import Period, last_complete_week


def issue_what_is_due(session: Session, outbox: Outbox, entry: RunEntry) -> None:
    query(session.db, "forget_premature", now=session.now)
    due = next_report(session, bool(outbox.channels))
    last_week = last_complete_week(session.now, session.zone)
    if due is None:
        print("No steps were found, so there is no report yet. `seatmeter demo` shows what one looks like.")
    elif due.at <= session.now:
        _issue(session, due.week, outbox)
        entry.notes.append(f"wrote {due.week.label(session.zone)}")
    elif outbox.channels and needs_correction(session, last_week):
        _issue(session, last_week, outbox, again=True)
        entry.notes.append(f"corrected {last_week.label(session.zone)}")
    else:
        if due.previews:
            _preview(session, due.week)
        _say_what_is_next(session, due, outbox)


def _issue(session: Session, week: Period, outbox: Outbox, again: bool = False) -> None:
    from seatmeter.job.reporting import build
    from seatmeter.reports.weekly.issued import record
    from seatmeter.reports.weekly.output import write_report

    db, monday = session.db, monday_of(week, session.zone)
    first = find_letter(db, LetterKind.week, monday.isoformat())
    # A letter that has reached nobody needs no correction. Its text is replaced.
    corrected = bool(again and first and first.reached_someone)
    basis, report = basis_of(session, week), build(session, week)
    letter = write_report(report, report_folder(session, week), outbox.envelope)
    with db.transaction():
        if again:
            db.execute("delete from issued_report where week_start = %s", [monday])
        record(db, report)
        if outbox.channels:
            outbox.queue(LetterKind.correction if corrected else LetterKind.week, monday.isoformat(), letter, basis)
    print(f"Report for {week.label(session.zone)}: {report_folder(session, week) / 'report.pdf'}")


def _preview(session: Session, week: Period) -> None:
    """Writes the week so far, unless neither the steps nor the settings have changed since last time."""
    db, folder = session.db, report_folder(session, week)
    steps = one(db, "select count(*) as rows, sum(output_tokens) as output from step where at < %s", [session.now])
    state = hashlib.sha256(repr((steps, session.settings)).encode()).hexdigest()
    if setting(db, "previewed_state") != state or not (folder / "report.pdf").exists():
        from seatmeter.job.reporting import build
        from seatmeter.reports.weekly.output import write_report

        write_report(build(session, week), folder, None)
        store_setting(db, PREVIEWED_WEEK, monday_of(week, session.zone).isoformat())
        store_setting(db, "previewed_state", state)
    print(f"Report for the week so far: {folder / 'report.pdf'}")


def _say_what_is_next(session: Session, due: Due, outbox: Outbox) -> None:
    zone = session.zone
    latest = report_folder(session, last_complete_week(due.week.start, zone)) / "report.pdf"
    if not due.previews and latest.exists():
        print(f"Latest report: {latest}")
    noun = "mail" if any(channel.name == "mail" for channel in outbox.channels) else "report"
    when = f"waits for {listed(due.waits_for)} until" if due.waits_for else "is due"
    print(f"The {noun} for {due.week.label(zone)} {when} {moment_label(due.at, zone)}.")


def report_folder(session: Session, week: Period) -> Path:
    return session.home.reports / monday_of(week, session.zone).isoformat()
