"""The main job: sync, then write, send and back up whatever is due."""

import sys
from collections.abc import Callable, Iterable
from contextlib import suppress

from seatmeter.db.database import Lock, locked
from seatmeter.delivery.channel import NOUNS, VERBS
from seatmeter.delivery.configured import Channels, envelope_of, open_channels
from seatmeter.delivery.heartbeat import call_heartbeat
from seatmeter.delivery.outbox import LetterKind, Outbox, SendAttempt, find_letter
from seatmeter.delivery.receipts import Receipts
from seatmeter.delivery.sending import print_result
from seatmeter.errors import OUTSTANDING, Failure, Misuse
from seatmeter.etl.machines.clean_up import laptops_at_risk
from seatmeter.installation import Installation
from seatmeter.job.clock import clock_has_jumped
from seatmeter.job.history.backups import back_up_if_due, backup_folders
from seatmeter.job.history.recovery import has_just_recovered, pass_on_recovery
from seatmeter.job.price_updates import update_prices_if_due
from seatmeter.job.run_log import RunEntry, logged_run
from seatmeter.job.statements import PAYER, queue_statement_if_due
from seatmeter.job.sync.syncing import sync_machines
from seatmeter.job.warnings.due import due_warnings
from seatmeter.job.warnings.own import queue_own_warnings
from seatmeter.job.weekly.due import monday_of
from seatmeter.job.weekly.issuing import issue_what_is_due, print_latest_work
from seatmeter.letter import plain_letter
from seatmeter.reports.periods import last_complete_week, week_of


def run(installation: Installation, once_synced: Callable[[Installation], None] = lambda installation: None) -> int:
    """Returns the exit status."""
    if not installation.is_hub:
        return 0 if sync_machines(installation) else OUTSTANDING
    with logged_run(installation.db, installation.now) as entry:
        if not sync_machines(installation):
            entry.add_trouble(OUTSTANDING, "a machine was not reached")
        once_synced(installation)
        # A restored database lacks the runs since its backup, which would look like a jump.
        if clock_has_jumped(installation.db, entry.id, installation.now) and not has_just_recovered(installation):
            print("The clock has jumped since the last run. In case it is wrong, reports wait for the next run.")
            entry.notes.append("the clock jumped, so it only synced")
        else:
            for name, problem in laptops_at_risk(installation.db, installation.now).items():
                print(problem, file=sys.stderr)
                entry.add_trouble(OUTSTANDING, f"{name}'s history is at risk")
            update_prices_if_due(installation)
            _do_what_is_due(installation, entry)
    if entry.exit_status == 0 and installation.settings.heartbeat_url:
        call_heartbeat(installation.settings.heartbeat_url)
    return entry.exit_status


def _do_what_is_due(installation: Installation, entry: RunEntry) -> None:
    settings, home, zone = installation.settings, installation.home, installation.zone
    channels = open_channels(settings, home)
    for mistake in channels.mistakes:
        print(f"{home.settings_file}: {mistake}", file=sys.stderr)
        entry.add_trouble(Misuse.exit_status, mistake.rstrip("."))
    receipts = Receipts([home.folder, *backup_folders(home, settings.backup)[:-1]])
    now = installation.now.astimezone(zone)
    outbox = Outbox(installation.db, channels.usable, envelope_of(settings), receipts, now, channels.people)
    try:
        with locked(installation.db, Lock.RUN):
            outbox.drop_other_people([*settings.people, *[PAYER] * bool(settings.mail and settings.mail.statement_to)])
            # The week's letter goes first, so that no fault in a forecast can hold it up.
            report = issue_what_is_due(installation, outbox, entry)
            _note_attempts(outbox.deliver_week(monday_of(last_complete_week(installation.now, zone), zone)), entry)
            pass_on_recovery(installation, outbox, entry)
            _queue_warnings(installation, outbox, channels)
            _note_attempts(outbox.deliver_others(), entry)
            if channels.payer:
                queue_statement_if_due(installation, payers := outbox.of_person(PAYER, channels.payer))
                _note_attempts(payers.deliver_others(), entry)
    except Exception:
        # A report that fails week after week must not stop the backups.
        with suppress(Exception):
            back_up_if_due(installation)
        raise
    _back_up(installation, outbox, entry)
    if sys.stdout.isatty():
        print_latest_work(installation, report)


def _queue_warnings(installation: Installation, outbox: Outbox, channels: Channels) -> None:
    """A warning waits only for as long as it holds. With no channel it is printed, once."""
    warnings = due_warnings(installation, outbox.settled_warnings())
    for key, letter, _ in warnings:
        if not channels.usable:
            print(letter.subject, *letter.lines, sep="\n  ")
        if channels.usable or not channels.mistakes:
            outbox.queue(LetterKind.warning, key, letter)
    queue_own_warnings(installation, outbox, warnings)
    outbox.drop_other_warnings([warning.key for warning in warnings])


def _back_up(installation: Installation, outbox: Outbox, entry: RunEntry) -> None:
    try:
        if back_up_if_due(installation):
            entry.notes.append("backed up")
    except Failure as failure:
        print(failure, file=sys.stderr)
        entry.add_trouble(OUTSTANDING, str(failure).rstrip("."))
        key = f"backup {monday_of(week_of(installation.now, installation.zone), installation.zone)}"
        letter = plain_letter("Seatmeter's backup failed", str(failure), "This is sent at most once a week.")
        with locked(installation.db, Lock.RUN):
            if not find_letter(installation.db, LetterKind.notice, key):
                outbox.queue(LetterKind.notice, key, letter)
                _note_attempts(outbox.deliver_others(), entry)


def _note_attempts(attempts: Iterable[SendAttempt], entry: RunEntry) -> None:
    for kind, subject, channel, result in attempts:
        print_result(subject, channel, result, "The next run tries again.")
        if result.accepted and (note := f"{VERBS[channel]} the {kind}") not in entry.notes:
            entry.notes.append(note)
        if result.refused:
            entry.add_trouble(OUTSTANDING, "an address was refused")
        if result.deferred or result.unconfirmed:
            entry.add_trouble(OUTSTANDING, f"a {NOUNS[channel]} is waiting")
