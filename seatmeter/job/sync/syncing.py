"""Runs a sync on the hub or on a machine that pushes, and prints a summary for each machine."""

import sys
from contextlib import closing

import psycopg

from seatmeter.db.database import one
from seatmeter.errors import Failure
from seatmeter.etl.machines.attempt import end_future_spans, undo_future_syncs
from seatmeter.etl.machines.known import settle_first_syncs, settle_ties
from seatmeter.etl.machines.roster import hub_roster, named_elsewhere
from seatmeter.etl.machines.sync import Destination, Machine, Sync, SyncResult
from seatmeter.etl.machines.unread_folders import unread_folders
from seatmeter.etl.push.inbox import INBOX
from seatmeter.etl.push.roster import laptop_roster
from seatmeter.etl.refresh import refresh
from seatmeter.etl.sources.files import saved_output
from seatmeter.installation import Installation
from seatmeter.job.sync.progress_bar import ProgressBar
from seatmeter.reports.layout.words import count, size

_MOST_NAMED = 3


def sync_machines(installation: Installation) -> bool:
    """Syncs, derives and prints what happened. Returns whether every machine's sync was complete."""
    with closing(ProgressBar()) as progress:
        results, notes = (
            _sync_hub(installation, progress) if installation.is_hub else (_push(installation, progress), [])
        )
    for result in results:
        _print_summary(installation, result)
    for note in [*notes, *(folder.note for folder in unread_folders(installation))]:
        print(_without_control_codes(note))
    # A temporary machine that the hub reads may well be off.
    return not any(each.attempt.error and not (installation.is_hub and each.attempt.is_temporary) for each in results)


def _sync(
    installation: Installation, to: Destination, machines: list[Machine], progress: ProgressBar
) -> list[SyncResult]:
    unread: dict[str, list[str]] = {}
    for folder in unread_folders(installation):
        unread.setdefault(folder.machine, []).append(folder.path)
    return Sync(installation.conninfo, to, installation.now, progress, unread).run(installation.db, machines)


def _push(installation: Installation, progress: ProgressBar) -> list[SyncResult]:
    try:
        return _sync(installation, INBOX, laptop_roster(installation), progress)
    except psycopg.errors.CheckViolation as error:
        rule = str(error).splitlines()[0]
        raise Failure(f"The hub refused a value: {rule}. Upgrade Seatmeter here and on the hub.") from None


def _sync_hub(installation: Installation, progress: ProgressBar) -> tuple[list[SyncResult], list[str]]:
    db = installation.db
    undo_future_syncs(db, installation.now)
    machines, notes = hub_roster(installation)
    started = one(db, "select now()").now
    results = _sync(installation, Destination(), machines, progress)
    if len(loaders := [result.machine for result in results if result.loaded.files]) > 1:
        settle_ties(db, loaders, started)
    refresh(installation)
    end_future_spans(db, installation.now)
    settle_first_syncs(db)
    notes += named_elsewhere(installation)
    if installation.settings.seats:
        # This needs Rich, which a sync from cron does without.
        from seatmeter.reports.lookup.seats import unused_seat_rules

        notes += unused_seat_rules(db)
    return results, notes


def _print_summary(installation: Installation, result: SyncResult) -> None:
    name, loaded = result.machine, result.loaded
    if loaded.files:
        print(f"{name}: read {size(loaded.size)} in {count(loaded.files, 'file')}")
    elif not result.attempt.error:
        print(f"{name}: nothing new")
    if result.attempt.error:
        print(_without_control_codes(f"{name}: {result.attempt.error}"), file=sys.stderr)
    notes = [f"could not read {path}" for path in loaded.unreadable] + list(map(saved_output, loaded.saved_outputs))
    if loaded.damaged:
        files = "damaged_file" if installation.is_hub else INBOX.positions
        query = f"select * from {files} where machine = %s and path = any(%s) and skipped_lines > 0 order by path"
        for file in installation.db.execute(query.encode(), [name, list(loaded.damaged)]):
            too_long = f", {file.oversized_lines} of them over 256 MB" if file.oversized_lines else ""
            notes.append(
                f"skipped {count(file.skipped_lines, 'damaged line')}{too_long}, "
                f"the first at {file.path}:{file.first_skipped_line}"
            )
    for note in notes[:_MOST_NAMED]:
        print(f"  {_without_control_codes(note)}")
    if len(notes) > _MOST_NAMED:
        print(f"  and {count(len(notes) - _MOST_NAMED, 'more file')}: see `seatmeter status`")


def _without_control_codes(text: str) -> str:
    """A file's name can hold a terminal's control codes."""
    return "".join(character if character.isprintable() else " " for character in text)
