"""The main job: sync, then write and mail whatever is due."""

import sys
import time
from dataclasses import dataclass, field

from seatmeter.db.database import Lock, locked, one
from seatmeter.delivery import outbox
from seatmeter.delivery.outbox import Kind, Route
from seatmeter.errors import OUTSTANDING, Failure, Misuse
from seatmeter.job.due import next_report
from seatmeter.job.issuing import issue_week, preview_week, queue_warnings, report_folder
from seatmeter.job.mail_settings import mail_route
from seatmeter.job.mailing import tell
from seatmeter.job.session import Session
from seatmeter.job.syncing import sync_machines
from seatmeter.reports.layout.moments import moment_label
from seatmeter.reports.periods import last_complete_week


@dataclass
class _Result:
    status: int = 0
    notes: list[str] = field(default_factory=list)

    def trouble(self, status: int, note: str) -> None:
        """Of several, the exit status is the gravest: 1, then 2, then 3."""
        self.status = min(self.status or status, status)
        self.notes.append(note)


def run(session: Session) -> int:
    """Returns the exit status."""
    if not session.is_hub:
        return 0 if sync_machines(session) else OUTSTANDING

    db, result, started = session.db, _Result(), time.monotonic()
    db.execute("delete from run where id <= (select max(id) - 10000 from run)")
    entry = one(db, "insert into run (started_at) values (%s) returning id", [session.now])
    try:
        _work(session, result)
    except BaseException as error:
        result.trouble(error.exit_status if isinstance(error, Failure) else 1, _cause(error))
        raise
    finally:
        if not db.closed:
            db.execute(
                "update run set seconds = %s, exit_status = %s, note = %s where id = %s",
                [time.monotonic() - started, result.status, "; ".join(result.notes), entry.id],
            )
    if result.status == 0 and session.settings.heartbeat_url:
        from seatmeter.job.heartbeat import call_heartbeat

        call_heartbeat(session.settings.heartbeat_url)
    return result.status


def _work(session: Session, result: _Result) -> None:
    if not sync_machines(session):
        result.trouble(OUTSTANDING, "a machine was not reached")
    route = None
    if session.settings.mail:
        try:
            route = mail_route(session)
        except Misuse as error:
            print(error, file=sys.stderr)
            result.trouble(error.exit_status, str(error).removeprefix(f"{session.home.settings_file}: ").rstrip("."))
    with locked(session.db, Lock.RUN):
        _write_what_is_due(session, route, result)
        if route:
            # The week's mail goes first, so that no fault in a forecast can hold it up.
            _deliver(session, Kind.week, route, result)
            queue_warnings(session, route)
            _deliver(session, Kind.warning, route, result)


def _write_what_is_due(session: Session, route: Route | None, result: _Result) -> None:
    zone, mails = session.zone, route is not None
    due = next_report(session, mails)
    if due is None:
        print("No steps were found, so there is no report yet. `seatmeter demo` shows what one looks like.")
        return
    if due.at <= session.now:
        issue_week(session, due.week, route)
        print(f"Report for {due.week.label(zone)}: {report_folder(session, due.week) / 'report.pdf'}")
        result.notes.append(f"wrote {due.week.label(zone)}")
        return
    if due.previews:
        preview_week(session, due.week)
        print(f"Report for the week so far: {report_folder(session, due.week) / 'report.pdf'}")
    elif (latest := report_folder(session, last_complete_week(due.week.start, zone)) / "report.pdf").exists():
        print(f"Latest report: {latest}")
    print(f"The {'mail' if mails else 'report'} for {due.week.label(zone)} is due {moment_label(due.at, zone)}.")


def _deliver(session: Session, kind: Kind, route: Route, result: _Result) -> None:
    for subject, outcome in outbox.deliver(session.db, kind, route, session.now):
        tell(subject, outcome, "The next run tries again.")
        if outcome.accepted:
            result.notes.append(f"mailed the {kind}")
        if outcome.refused:
            result.trouble(OUTSTANDING, "an address was refused")
        if outcome.deferred:
            result.trouble(OUTSTANDING, "a mail is waiting")


def _cause(error: BaseException) -> str:
    if isinstance(error, Failure | OSError):
        return str(error)
    return "stopped" if isinstance(error, KeyboardInterrupt) else f"failed with {type(error).__name__}"
