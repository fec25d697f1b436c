"""Runs a sync on the hub or on a machine that pushes, and prints a summary for each machine."""

import sys
from contextlib import closing

import psycopg

from seatmeter.db.database import one
from seatmeter.errors import Failure
from seatmeter.etl.attempt import end_future_spans, undo_future_syncs
from seatmeter.etl.files import saved_output
from seatmeter.etl.inbox import INBOX
from seatmeter.etl.machines import settle_first_syncs, settle_ties
from seatmeter.etl.sync import Destination, Machine, Sync, SyncResult
from seatmeter.job.progress_bar import ProgressBar
from seatmeter.job.roster import hub_roster, laptop_roster, named_elsewhere
from seatmeter.job.session import Session
from seatmeter.job.unread_folders import unread_folders
from seatmeter.reports.layout.words import count, size

_MOST_NAMED = 3


def sync_machines(session: Session) -> bool:
    """Syncs, derives and prints what happened. Returns whether every machine's sync was complete."""
    with closing(ProgressBar()) as progress:
        results, notes = _sync_hub(session, progress) if session.is_hub else (_push(session, progress), [])
    for result in results:
        _print_summary(session, result)
    for note in [*notes, *(folder.note for folder in unread_folders(session))]:
        print(_printable(note))
    return not any(result.attempt.error for result in results)


def _sync(session: Session, to: Destination, machines: list[Machine], progress: ProgressBar) -> list[SyncResult]:
    unread: dict[str, list[str]] = {}
    for folder in unread_folders(session):
        unread.setdefault(folder.machine, []).append(folder.path)
    return Sync(session.conninfo, to, session.now, progress, unread).run(session.db, machines)


def _push(session: Session, progress: ProgressBar) -> list[SyncResult]:
    try:
        return _sync(session, INBOX, laptop_roster(session), progress)
    except psycopg.errors.CheckViolation as error:
        rule = str(error).splitlines()[0]
        raise Failure(f"The hub refused a value: {rule}. Upgrade Seatmeter here and on the hub.") from None


def _sync_hub(session: Session, progress: ProgressBar) -> tuple[list[SyncResult], list[str]]:
    db = session.db
    undo_future_syncs(db, session.now)
    machines, notes = hub_roster(session)
    started = one(db, "select now()").now
    results = _sync(session, Destination(), machines, progress)
    if len(loaders := [result.machine for result in results if result.loaded.files]) > 1:
        settle_ties(db, loaders, started)
    session.refresh()
    end_future_spans(db, session.now)
    settle_first_syncs(db)
    notes += named_elsewhere(session)
    if session.settings.seats:
        from seatmeter.reports.lookup.seats import unused_seat_rules

        notes += unused_seat_rules(db)
    return results, notes


def _print_summary(session: Session, result: SyncResult) -> None:
    name, loaded = result.machine, result.loaded
    if loaded.files:
        print(f"{name}: read {size(loaded.size)} in {count(loaded.files, 'file')}")
    elif not result.attempt.error:
        print(f"{name}: nothing new")
    if result.attempt.error:
        print(_printable(f"{name}: {result.attempt.error}"), file=sys.stderr)
    notes = [f"could not read {path}" for path in loaded.unreadable] + list(map(saved_output, loaded.saved_outputs))
    if loaded.damaged:
        files = "damaged_file" if session.is_hub else INBOX.positions
        query = f"select * from {files} where machine = %s and path = any(%s) and skipped_lines > 0 order by path"
        for file in session.db.execute(query.encode(), [name, list(loaded.damaged)]):
            too_long = f", {file.oversized_lines} of them over 256 MB" if file.oversized_lines else ""
            notes.append(
                f"skipped {count(file.skipped_lines, 'damaged line')}{too_long}, "
                f"the first at {file.path}:{file.first_skipped_line}"
            )
    for note in notes[:_MOST_NAMED]:
        print(f"  {_printable(note)}")
    if len(notes) > _MOST_NAMED:
        print(f"  and {count(len(notes) - _MOST_NAMED, 'more file')}: see `seatmeter status`")


def _printable(text: str) -> str:
    """A file's name can hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
