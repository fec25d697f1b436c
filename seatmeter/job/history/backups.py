"""The backups that `run` takes by itself, once a day."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from seatmeter.db.backups.backup import back_up
from seatmeter.db.backups.rotation import AutomaticBackup, automatic_backups, remove_drafts, rotate
from seatmeter.db.cluster.file_locks import lock_file, try_lock
from seatmeter.db.database import one, store_value, stored_value
from seatmeter.errors import Failure
from seatmeter.installation import Installation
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


def backup_state(installation: Installation) -> BackupState | None:
    """For `status`. None where `run` takes no backups."""
    if not _takes_backups(installation):
        return None
    folders = backup_folders(installation.home, installation.settings.backup)
    backups, failure = automatic_backups(folders[0]), stored_value(installation.db, _FAILURE)
    problems = [failure] if failure else []
    latest = backups[0] if backups else None
    if latest and installation.now - latest.taken_at > _OVERDUE:
        days = (installation.now - latest.taken_at).days
        problems.append(f"The latest backup in {folders[0]} is {days} days old. `seatmeter run` takes one.")
    if not latest and not failure and (automatic_backups(*folders) or installation.home.backups_elsewhere.exists()):
        problems.append(f"There is no backup in {folders[0]}. Check that its disk is there, and try `seatmeter run`.")
    first_at = one(installation.db, "select min(at) from step").min or installation.now
    if older := [backup for backup in backups if backup.first_day < first_at.date() - _OLDER_BY]:
        problems.append(f"{older[0].file} holds older history than the database. `seatmeter merge FILE` adds it.")
    file, taken_at = (latest.file, latest.taken_at) if latest else (None, None)
    return BackupState(folders[0], len(backups), file, taken_at, problems)


def back_up_if_due(installation: Installation) -> bool:
    """Returns whether it took one."""
    if not _takes_backups(installation):
        return False
    with lock_file(installation.home.folder / "backup.lock") as lock:
        # If another run holds the lock, that one is taking today's backup.
        return try_lock(lock) and _back_up(installation)


def _back_up(installation: Installation) -> bool:
    """Where the folder in the settings fails, the home's own takes the backup, and the failure is still raised."""
    home = installation.home
    chosen, *fallback = backup_folders(home, installation.settings.backup)
    try:
        taken = _back_up_into(installation, chosen)
    except Failure as failure:
        store_value(installation.db, _FAILURE, str(failure))
        with suppress(Failure):
            for folder in fallback:
                _back_up_into(installation, folder)
        raise
    if stored_value(installation.db, _FAILURE):
        store_value(installation.db, _FAILURE, "")
    if taken and fallback:
        home.backups_elsewhere.write_text(f"{chosen}\n", "utf-8")
    elif taken:
        home.backups_elsewhere.unlink(missing_ok=True)
    return taken


def _takes_backups(installation: Installation) -> bool:
    return installation.settings.backup.enabled and installation.is_hub


def _back_up_into(installation: Installation, folder: Path) -> bool:
    here = automatic_backups(folder)
    if here and abs(installation.now - here[0].taken_at) < _INTERVAL:
        return False
    stored = one(installation.db, "select count(*) as steps, min(at) as first_at from step")
    if not stored.steps:
        return False

    everywhere = automatic_backups(*backup_folders(installation.home, installation.settings.backup))
    number = everywhere[0].number + 1 if everywhere else 1
    backup = AutomaticBackup(folder, number, installation.now, stored.steps, stored.first_at.astimezone(UTC).date())
    try:
        # Its parents are not made: where they are missing, a disk is not mounted.
        folder.mkdir(mode=0o700, exist_ok=True)
        remove_drafts(folder)
        back_up(installation.conninfo, backup.file)
        rotate([backup, *here], installation.settings.backup.keep)
    except OSError as error:
        raise Failure(
            f"No backup was written to {folder}: {error.strerror}. Check that its disk is there and has room."
        ) from None
    return True
