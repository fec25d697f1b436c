"""Writes the weekly report that is due, and puts its letter in the outbox."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from psycopg.types.json import Jsonb

from seatmeter.db.database import Connection, one, sql_file, store_value, stored_value
from seatmeter.delivery.outbox import LetterBasis, LetterKind, Outbox, find_letter
from seatmeter.delivery.pages import publish
from seatmeter.installation import Installation
from seatmeter.job.run_log import RunEntry
from seatmeter.job.weekly.due import (
    PREVIEWED_WEEK,
    WORTH_CORRECTING,
    Due,
    basis_of,
    monday_of,
    needs_correction,
    next_report,
)
from seatmeter.job.weekly.reporting import build, build_for_everyone, latest_week_with_work
from seatmeter.letter import Letter
from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.advice.followed_up import measure
from seatmeter.reports.layout.export import plain
from seatmeter.reports.layout.printer import Printer, print_pdf, printer_process
from seatmeter.reports.layout.words import listed
from seatmeter.reports.periods import Period, last_complete_week, moment_label
from seatmeter.reports.weekly import output
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.sentences import Story

_MANY_STEPS = 50_000


def issue_what_is_due(installation: Installation, outbox: Outbox, entry: RunEntry) -> Report | None:
    """Returns the report that it wrote for a week with work, if it wrote one."""
    installation.db.execute(sql_file("delivery/forget_premature"), {"now": installation.now})
    due = next_report(installation, bool(outbox.channels))
    last_week = last_complete_week(installation.now, installation.zone)
    if due is None:
        print("No steps were found, so there is no report yet. `seatmeter demo` shows what one looks like.")
        return None
    if due.at <= installation.now:
        report = _issue(installation, build_for_everyone(installation, due.week), outbox)
        entry.notes.append(f"wrote {due.week.label(installation.zone)}")
        return report
    if outbox.channels and (report := _correction(installation, last_week)):
        report = _issue(installation, report, outbox, again=True)
        entry.notes.append(f"corrected {last_week.label(installation.zone)}")
        return report
    preview = _preview(installation, due.week) if due.previews else None
    _say_what_is_next(installation, due, outbox)
    return preview


def print_latest_work(installation: Installation, report: Report | None) -> None:
    """The headline, causes and findings of the latest week with work. `report` may be that week's already."""
    if week := latest_week_with_work(installation):
        print()
        output.print_brief(report if report and report.week == week else build(installation, week, for_terminal=True))


def _correction(installation: Installation, week: Period) -> Report | None:
    """The week's report, if late steps have moved its figures. Those of a machine that is still left out move none."""
    if not needs_correction(installation, week):
        return None
    db, report = installation.db, build_for_everyone(installation, week)
    key, steps = monday_of(week, installation.zone).isoformat(), report.comparison.team.after.steps
    letter = {"key": key, "subject": Story(report).subject, "steps": steps}
    is_the_same = report.is_narrowed and db.execute(sql_file("delivery/accept_late_steps"), letter).rowcount
    return None if is_the_same else report


def _issue(installation: Installation, report: Report, outbox: Outbox, again: bool = False) -> Report | None:
    """A week with no steps is still sent. Where there is no channel, it gets no files."""
    db, week = installation.db, report.week
    monday = monday_of(week, installation.zone)
    first = find_letter(db, LetterKind.week, monday.isoformat())
    # A letter that has reached nobody needs no correction. Its text is replaced.
    corrected = bool(again and first and first.reached_someone)
    basis, letter = basis_of(installation, week)._replace(steps=report.comparison.team.after.steps), None
    # A large week's figures and WeasyPrint would together take one process past 300 MB.
    is_large = report.comparison.team.after.steps >= _MANY_STEPS
    with printer_process() if is_large else nullcontext(print_pdf) as printer:
        if basis.steps or outbox.channels:
            letter = _write(installation, report, report_folder(installation, week), outbox, corrected, printer)
        own_letters = list(_own_letters(installation, report, outbox, printer))
    with db.transaction():
        if again:
            db.execute("delete from issued_report where week_start = %s", [monday])
        record(db, report)
        if letter and outbox.channels:
            outbox.queue(LetterKind.correction if corrected else LetterKind.week, monday.isoformat(), letter, basis)
        for own, kind, own_letter, steps in own_letters:
            own.queue(kind, monday.isoformat(), own_letter, LetterBasis(steps))
    if not basis.steps:
        print(f"No steps were recorded for {week.label(installation.zone)}.")
        return _write_latest_work(installation)
    print(f"Report for {week.label(installation.zone)}: {report_folder(installation, week) / 'report.pdf'}")
    return report


def _own_letters(
    installation: Installation, team: Report, outbox: Outbox, printer: Printer
) -> Iterator[tuple[Outbox, LetterKind, Letter, int]]:
    """Someone who has the week's letter gets a correction only if late steps of their own have moved it."""
    for own in outbox.personal:
        if report := team.people.get(own.person):
            key, steps = monday_of(team.week, team.zone).isoformat(), report.comparison.team.after.steps
            first = find_letter(installation.db, LetterKind.week, key, own.person)
            had = first.basis.steps if first and first.reached_someone and not first.premature else None
            if had is None or steps > had * (1 + WORTH_CORRECTING):
                folder = report_folder(installation, team.week, own.person)
                letter = _write(installation, report, folder, own, had is not None, printer)
                yield own, LetterKind.week if had is None else LetterKind.correction, letter, steps


def _write(
    installation: Installation, report: Report, folder: Path, outbox: Outbox, corrected: bool, printer: Printer
) -> Letter:
    link_to = partial(publish, installation.settings.pages, installation.home)
    return output.write_report(report, folder, outbox.envelope, corrected, printer=printer, link_to=link_to)


def _write_latest_work(installation: Installation) -> Report | None:
    week, report = latest_week_with_work(installation), None
    if week:
        folder = report_folder(installation, week)
        if not (folder / "report.pdf").exists():
            output.write_report(report := build(installation, week), folder, None)
        print(f"Report for {week.label(installation.zone)}, the latest week with work: {folder / 'report.pdf'}")
    return report


def _preview(installation: Installation, week: Period) -> Report | None:
    """Writes the week so far, unless neither the steps nor the settings have changed since last time."""
    db, folder, report = installation.db, report_folder(installation, week), None
    steps = one(db, "select count(*) as rows, sum(output_tokens) as output from step where at < %s", [installation.now])
    state = hashlib.sha256(repr((steps, installation.settings)).encode()).hexdigest()
    if stored_value(db, "previewed_state") != state or not (folder / "report.pdf").exists():
        output.write_report(report := build(installation, week), folder, None)
        store_value(db, PREVIEWED_WEEK, monday_of(week, installation.zone).isoformat())
        store_value(db, "previewed_state", state)
    print(f"Report for the week so far: {folder / 'report.pdf'}")
    return report


def _say_what_is_next(installation: Installation, due: Due, outbox: Outbox) -> None:
    zone = installation.zone
    today = installation.now.astimezone(zone).date().isoformat()
    written = [file for file in installation.home.reports.glob("*/report.pdf") if file.parent.name <= today]
    if written and not due.previews:
        print(f"Latest report: {max(written)}")
    noun = "mail" if any(channel.name == "mail" for channel in outbox.channels) else "report"
    when = f"waits for {listed(due.waits_for)} until" if due.waits_for else "is due"
    print(f"The {noun} for {due.week.label(zone)} {when} {moment_label(due.at, zone)}.")


def report_folder(installation: Installation, week: Period, reader: str = "") -> Path:
    """One reader's folder lies inside the team's."""
    folder = installation.home.reports / monday_of(week, installation.zone).isoformat()
    return folder / ("for-" + re.sub(r"[^\w.-]", "_", reader)[:60]) if reader else folder


def record(db: Connection, report: Report) -> None:
    """Notes the report as issued, with the figures that later reports look back on."""
    week, total = report.week, report.comparison.team.after
    figures = {
        **_advised(report, report.findings),
        "lasting": msgspec.to_builtins([each.shift for each in report.changed.lasting]),
        "weeks": {str(monday): [t.cost_usd, t.steps] for monday, t in report.trend.totals().items()},
    }
    if report.people:
        # A person reads their own mail and the team's, but the team was never told what only a person was.
        findings = [finding for each in (report, *report.people.values()) for finding in each.findings]
        figures["with_people"] = _advised(report, findings)
    row = {
        "week_start": monday_of(week, report.zone),
        "starts_at": week.start,
        "ends_at": week.end,
        "issued_at": report.now,
        "cost_usd": total.cost_usd,
        "steps": total.steps,
        "figures": Jsonb(plain(figures, report.zone)),
    }
    db.execute(sql_file("reports/record_issued"), row)


def _advised(report: Report, findings: Sequence[Finding]) -> dict[str, Any]:
    by_seat = [(finding, seat) for finding in findings for seat in finding.seats]
    advised = sorted({(finding.policy, seat) for finding, seat in by_seat})
    return {
        "findings": advised,
        "given": sorted({(finding.policy, seat) for finding, seat in by_seat if not finding.is_reminder}),
        "measured": [list(each) for each in measure(report.advice.what_if, advised)],
    }
