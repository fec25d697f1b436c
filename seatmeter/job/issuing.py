"""Writes the weekly report that is due, and puts its letter in the outbox."""

import hashlib
from pathlib import Path
from typing import TYPE_CHECKING

from seatmeter.db.database import one, setting, store_setting
from seatmeter.delivery.outbox import LetterKind, Outbox, find_letter
from seatmeter.delivery.queries import query
from seatmeter.job.due import PREVIEWED_WEEK, Due, basis_of, monday_of, needs_correction, next_report
from seatmeter.job.run_log import RunEntry
from seatmeter.job.session import Session
from seatmeter.reports.layout.moments import moment_label
from seatmeter.reports.layout.words import listed
from seatmeter.reports.periods import Period, last_complete_week

if TYPE_CHECKING:
    from seatmeter.reports.weekly.figures import Report


def issue_what_is_due(session: Session, outbox: Outbox, entry: RunEntry) -> "Report | None":
    """Returns the report that it wrote for a week with work, if it wrote one."""
    query(session.db, "forget_premature", now=session.now)
    due = next_report(session, bool(outbox.channels))
    last_week = last_complete_week(session.now, session.zone)
    if due is None:
        print("No steps were found, so there is no report yet. `seatmeter demo` shows what one looks like.")
        return None
    if due.at <= session.now:
        report = _issue(session, due.week, outbox)
        entry.notes.append(f"wrote {due.week.label(session.zone)}")
        return report
    if outbox.channels and needs_correction(session, last_week):
        report = _issue(session, last_week, outbox, again=True)
        entry.notes.append(f"corrected {last_week.label(session.zone)}")
        return report
    preview = _preview(session, due.week) if due.previews else None
    _say_what_is_next(session, due, outbox)
    return preview


def print_latest_work(session: Session, report: "Report | None") -> None:
    """The headline, causes and findings of the latest week with work. `report` may be that week's already."""
    from seatmeter.job.reporting import build, latest_week_with_work
    from seatmeter.reports.weekly.terminal import print_brief

    if week := latest_week_with_work(session):
        print()
        print_brief(report if report and report.week == week else build(session, week))


def _issue(session: Session, week: Period, outbox: Outbox, again: bool = False) -> "Report | None":
    """A week with no steps is still sent. Where there is no channel, it gets no files."""
    from seatmeter.job.reporting import build
    from seatmeter.reports.weekly.issued import record
    from seatmeter.reports.weekly.output import write_report

    db, monday = session.db, monday_of(week, session.zone)
    first = find_letter(db, LetterKind.week, monday.isoformat())
    # A letter that has reached nobody needs no correction. Its text is replaced.
    corrected = bool(again and first and first.reached_someone)
    basis, report, letter = basis_of(session, week), build(session, week), None
    if basis.steps or outbox.channels:
        letter = write_report(report, report_folder(session, week), outbox.envelope, corrected=corrected)
    with db.transaction():
        if again:
            db.execute("delete from issued_report where week_start = %s", [monday])
        record(db, report)
        if letter and outbox.channels:
            outbox.queue(LetterKind.correction if corrected else LetterKind.week, monday.isoformat(), letter, basis)
    if not basis.steps:
        print(f"No steps were recorded for {week.label(session.zone)}.")
        return _write_latest_work(session)
    print(f"Report for {week.label(session.zone)}: {report_folder(session, week) / 'report.pdf'}")
    return report


def _write_latest_work(session: Session) -> "Report | None":
    from seatmeter.job.reporting import build, latest_week_with_work
    from seatmeter.reports.weekly.output import write_report

    week, report = latest_week_with_work(session), None
    if week:
        folder = report_folder(session, week)
        if not (folder / "report.pdf").exists():
            write_report(report := build(session, week), folder, None)
        print(f"Report for {week.label(session.zone)}, the latest week with work: {folder / 'report.pdf'}")
    return report


def _preview(session: Session, week: Period) -> "Report | None":
    """Writes the week so far, unless neither the steps nor the settings have changed since last time."""
    db, folder, report = session.db, report_folder(session, week), None
    steps = one(db, "select count(*) as rows, sum(output_tokens) as output from step where at < %s", [session.now])
    state = hashlib.sha256(repr((steps, session.settings)).encode()).hexdigest()
    if setting(db, "previewed_state") != state or not (folder / "report.pdf").exists():
        from seatmeter.job.reporting import build
        from seatmeter.reports.weekly.output import write_report

        write_report(report := build(session, week), folder, None)
        store_setting(db, PREVIEWED_WEEK, monday_of(week, session.zone).isoformat())
        store_setting(db, "previewed_state", state)
    print(f"Report for the week so far: {folder / 'report.pdf'}")
    return report


def _say_what_is_next(session: Session, due: Due, outbox: Outbox) -> None:
    zone = session.zone
    today = session.now.astimezone(zone).date().isoformat()
    written = [file for file in session.home.reports.glob("*/report.pdf") if file.parent.name <= today]
    if written and not due.previews:
        print(f"Latest report: {max(written)}")
    noun = "mail" if any(channel.name == "mail" for channel in outbox.channels) else "report"
    when = f"waits for {listed(due.waits_for)} until" if due.waits_for else "is due"
    print(f"The {noun} for {due.week.label(zone)} {when} {moment_label(due.at, zone)}.")


def report_folder(session: Session, week: Period) -> Path:
    return session.home.reports / monday_of(week, session.zone).isoformat()
