"""The backups that `run` takes by itself, once a day."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from seatmeter.db.cluster.file_locks import lock_file, try_lock
from seatmeter.db.database import one, setting, store_setting
from seatmeter.db.rotation import AutomaticBackup, automatic_backups, remove_drafts, rotate
from seatmeter.errors import Failure
from seatmeter.job.session import Session
from seatmeter.settings.backup import BackupSettings
from seatmeter.settings.home import Home

# A little under a day, so that a crontab that runs once a day gets one each time.
_INTERVAL = timedelta(hours=23, minutes=50)
# Why the last try failed, or nothing.
_FAILURE = "backup_failure"
_OVERDUE = timedelta(days=3)
_OLDER_BY = timedelta(days=1)


@dataclass(frozen=True)
class BackupState:
    folder: Path
    count: int
    latest_file: Path | None
    latest_at: datetime | None
    problems: list[str]


def backup_folders(home: Home, settings: BackupSettings) -> list[Path]:
    """The folder in the settings, if there is one, and last the home's own."""
    return list(dict.fromkeys([*([home.path(settings.folder)] if settings.folder else []), home.backups]))


def backup_state(session: Session) -> BackupState | None:
    """For `status`. None where `run` takes no backups."""
    if not _takes_backups(session):
        return None
    folders = backup_folders(session.home, session.settings.backup)
    backups, failure = automatic_backups(folders[0]), setting(session.db, _FAILURE)
    problems = [failure] if failure else []
    latest = backups[0] if backups else None
    if latest and session.now - latest.taken_at > _OVERDUE:
        days = (session.now - latest.taken_at).days
        problems.append(f"The latest backup in {folders[0]} is {days} days old. `seatmeter run` takes one.")
    if not latest and not failure and (automatic_backups(*folders) or session.home.backups_elsewhere.exists()):
        problems.append(f"There is no backup in {folders[0]}. Check that its disk is there, and try `seatmeter run`.")
    first_at = one(session.db, "select min(at) from step").min or session.now
    if older := [backup for backup in backups if backup.first_day < first_at.date() - _OLDER_BY]:
        problems.append(f"{older[0].file} holds older history than the database. `seatmeter merge FILE` adds it.")
    file, taken_at = (latest.file, latest.taken_at) if latest else (None, None)
    return BackupState(folders[0], len(backups), file, taken_at, problems)


def back_up_if_due(session: Session) -> bool:
    """Returns whether it took one."""
    if not _takes_backups(session):
        return False
    with lock_file(session.home.folder / "backup.lock") as lock:
        # If another run holds the lock, that one is taking today's backup.
        return try_lock(lock) and _back_up(session)


def _back_up(session: Session) -> bool:
    """Where the folder in the settings fails, the home's own takes the backup, and the failure is still raised."""
    home = session.home
    chosen, *fallback = backup_folders(home, session.settings.backup)
    try:
        taken = _back_up_into(session, chosen)
    except Failure as failure:
        store_setting(session.db, _FAILURE, str(failure))
        with suppress(Failure):
            for folder in fallback:
                _back_up_into(session, folder)
        raise
    if setting(session.db, _FAILURE):
        store_setting(session.db, _FAILURE, "")
    if taken and fallback:
        home.backups_elsewhere.write_text(f"{chosen}\n", "utf-8")
    elif taken:
        home.backups_elsewhere.unlink(missing_ok=True)
    return taken


def _takes_backups(session: Session) -> bool:
    return session.settings.backup.enabled and session.is_hub


def _back_up_into(session: Session, folder: Path) -> bool:
    here = automatic_backups(folder)
    if here and abs(session.now - here[0].taken_at) < _INTERVAL:
        return False
    stored = one(session.db, "select count(*) as steps, min(at) as first_at from step")
    if not stored.steps:
        return False

    from seatmeter.db.backup import back_up

    everywhere = automatic_backups(*backup_folders(session.home, session.settings.backup))
    number = everywhere[0].number + 1 if everywhere else 1
    backup = AutomaticBackup(folder, number, session.now, stored.steps, stored.first_at.astimezone(UTC).date())
    try:
        # Its parents are not made: where they are missing, a disk is not mounted.
        folder.mkdir(mode=0o700, exist_ok=True)
        remove_drafts(folder)
        back_up(session.conninfo, backup.file)
        rotate([backup, *here], session.settings.backup.keep)
    except OSError as error:
        raise Failure(
            f"No backup was written to {folder}: {error.strerror}. Check that its disk is there and has room."
        ) from None
    return True
