"""Sees to it that no history is left behind when a home starts to use a Postgres server."""

import shlex
import sys
from contextlib import suppress

from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster.datadir import CannotOpen
from seatmeter.db.database import Lock, locked
from seatmeter.db.upgrade.schema import holds_data
from seatmeter.errors import Failure, Misuse
from seatmeter.installation import Installation
from seatmeter.job.history.backups import backup_folders
from seatmeter.job.history.merging import merge, missing_history, other_database


def settle_on_server(installation: Installation) -> None:
    """Called before a command uses the server."""
    home = installation.home
    if not installation.is_hub:
        if home.has_unmoved_history:
            print(
                f"This machine's earlier history is not pushed. It is still in {home.cluster}.\n"
                "  To hand it over, run `seatmeter sync` and `seatmeter backup old.dump` here\n"
                "  without SEATMETER_DATABASE_URL and without the home's file database-url,\n"
                "  and `seatmeter merge old.dump` on the hub.\n"
                "  Move that folder away to end this note."
            )
        return
    if home.has_unmoved_history:
        with locked(installation.db, Lock.RUN):
            # Another command may have moved it while we waited for the lock.
            if home.has_unmoved_history and (added := move_history(installation, is_asked=False)):
                print(added, file=sys.stderr)
    _refuse_to_start_afresh(installation)
    _note_the_move(installation)


def move_history(installation: Installation, *, is_asked: bool) -> str | None:
    """Copies the private database's history to the server, and returns a sentence on what that added, if anything.

    A server with history of its own may be another team's, and a merge cannot be undone. So that has to be asked for.
    """
    db, cluster, added = installation.db, installation.home.cluster, None
    try:
        with other_database(installation, cluster) as private:
            if is_asked or not holds_data(db):
                added = merge(db, private, is_same_hub=True)
            elif any(missing := missing_history(db, private)):
                raise Misuse(
                    f"The private database in {cluster} holds {missing} that the server lacks, and the server has "
                    "history of its own. Run `seatmeter merge` to keep both, or move that folder away to go on "
                    "without it."
                )
    except CannotOpen as problem:
        raise Failure(
            f"The history in {cluster} has not been moved to the server. {problem.cause} Install that Postgres "
            "again, or move that folder away and add its latest backup with `seatmeter merge FILE`."
        ) from None
    _note_the_move(installation)
    if not added or not any(added):
        return None
    return f"Copied {added} to the server. The private database in {cluster} is no longer used."


def _refuse_to_start_afresh(installation: Installation) -> None:
    """An empty server beside backups is a new one, or has lost its data. Only the user can say to overwrite it."""
    settings = installation.settings.backup
    backups = automatic_backups(*backup_folders(installation.home, settings)) if settings.enabled else []
    if backups and not holds_data(installation.db):
        raise Failure(
            "The server holds no history, but a backup does. Check SEATMETER_DATABASE_URL, and load it with "
            f"`seatmeter restore {shlex.quote(str(backups[0].file))}`. To start afresh, move the backups away."
        )


def _note_the_move(installation: Installation) -> None:
    # A home that cannot be written cannot hold a private database either.
    with suppress(OSError):
        if not installation.home.uses_server.exists():
            installation.home.make()
            installation.home.uses_server.write_text("This home's history is on a Postgres server.\n", "utf-8")
