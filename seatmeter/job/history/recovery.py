"""Brings the private database back from a backup, when it is gone or its Postgres is no longer installed."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from seatmeter.db.backups.backup import format_of
from seatmeter.db.backups.restore import restore
from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster import datadir
from seatmeter.db.cluster.file_locks import exclusively
from seatmeter.db.cluster.private import set_aside
from seatmeter.db.database import one, sql_file, store_value, stored_value
from seatmeter.errors import Failure
from seatmeter.installation import Installation
from seatmeter.job.history.backups import backup_folders
from seatmeter.job.run_log import RunEntry
from seatmeter.settings.file import load_settings
from seatmeter.settings.home import Home

if TYPE_CHECKING:
    from seatmeter.delivery.outbox import Outbox

# What a recovery has to tell the team. It is stored until a run passes it on.
_NEWS = "recovery_news"


def retire_cluster(home: Home, problem: datadir.CannotOpen) -> str:
    """Moves a cluster that cannot be opened out of the way, if a backup can take its place. Returns what happened."""
    for file in _candidates(backup_folders(home, load_settings(home.settings_file).backup)):
        try:
            format_of(file, None)
        except Failure as failure:
            # A newer Postgres wrote it and has only to be installed. An earlier backup would lose history.
            if "unsupported version" in str(failure):
                break
            continue
        kept = set_aside(home.cluster)
        return f"{problem.cause} Its files are kept in {kept}." if kept else problem.cause
    raise Failure(f"{problem.cause} There is no backup that the installed Postgres can read. {problem.remedy}")


def recover(installation: Installation, cause: str | None) -> bool:
    """Restores the latest backup that is whole, if this database is not the one that was being backed up."""
    if installation.home.database_url or not _lost_backups(installation):
        return False

    with exclusively(installation.home.folder / "recovery.lock"):
        failures: dict[Path, Failure] = {}
        for file in _lost_backups(installation):
            try:
                copy = restore(installation.conninfo, file, installation.home.safety_copy(installation.now))
            except Failure as failure:
                failures[file] = failure
                continue
            installation.db.execute(sql_file("restore/lose_runners"), {"now": installation.now})
            news = [cause or "Seatmeter's database was gone.", f"It was restored from {file}."]
            news += [f"The later backup {damaged} could not be restored." for damaged in failures]
            news += [f"What the new database held is kept in {copy}."] if copy else []
            print(*news, sep="\n", file=sys.stderr)
            store_value(installation.db, _NEWS, "\n".join(news))
            return True
    if failures:
        raise Failure(
            f"The database is gone, and no backup could be restored. {next(iter(failures.values()))} "
            "To start afresh from the transcripts, move the backups to another folder."
        )
    # Another command restored it meanwhile.
    return True


def has_just_recovered(installation: Installation) -> bool:
    return stored_value(installation.db, _NEWS) is not None


def pass_on_recovery(installation: Installation, outbox: "Outbox", entry: RunEntry) -> None:
    """Tells the team, whichever command it was that restored the database."""
    if news := stored_value(installation.db, _NEWS):
        # Every command imports this module, and the mail libraries would slow the short ones.
        from seatmeter.delivery.outbox import LetterKind
        from seatmeter.letter import plain_letter

        letter = plain_letter(
            "Seatmeter restored its database from a backup",
            *news.splitlines(),
            "The steps since that backup are read again from the transcripts. "
            "Changes and meter readings that were typed after it have to be typed again.",
        )
        print(f"{letter.subject}. {letter.lines[-1]}")
        with installation.db.transaction():
            outbox.queue(LetterKind.notice, f"recovery {installation.now.isoformat()}", letter)
            installation.db.execute("delete from setting where name = %s", [_NEWS])
        entry.notes.append("restored from a backup")


def _lost_backups(installation: Installation) -> list[Path]:
    """Only runs take automatic backups. So a database that has seen no run and no restore is not theirs."""
    db, home, settings = installation.db, installation.home, installation.settings.backup
    if not settings.enabled or one(db, "select exists (select from run)").exists or stored_value(db, "restored"):
        return []
    folders = backup_folders(home, settings)
    if settings.folder and home.backups_elsewhere.exists() and not automatic_backups(folders[0]):
        raise Failure(
            f"The database is gone, and so are its backups in {folders[0]}. Check that their disk is there. "
            f"To go on without them, remove {home.backups_elsewhere}."
        )
    # A team that never calls `run` has only its own backups, and those may well be of this database.
    is_lost = automatic_backups(*folders) or not one(db, "select exists (select from machine)").exists
    return _candidates(folders) if is_lost else []


def _candidates(folders: list[Path]) -> list[Path]:
    """The automatic backups, and those that `seatmeter backup` named by their date. The latest come first."""
    automatic = [backup.file for backup in automatic_backups(*folders)]
    own = sorted((file for folder in folders for file in folder.glob("seatmeter-*Z.dump")), key=_written, reverse=True)
    later = [file for file in own if automatic and _written(file) > _written(automatic[0])]
    return list(dict.fromkeys([*later, *automatic, *own]))


def _written(file: Path) -> float:
    return file.stat().st_mtime
