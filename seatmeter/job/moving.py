"""Sees to it that no history is left behind when a home starts to use a Postgres server."""

import shlex
import sys
from contextlib import suppress

from seatmeter.db.cluster.datadir import CannotOpen
from seatmeter.db.database import Lock, locked
from seatmeter.db.rotation import automatic_backups
from seatmeter.db.schema import holds_data
from seatmeter.errors import Failure, Misuse
from seatmeter.job.backups import backup_folders
from seatmeter.job.session import Session


def settle_on_server(session: Session) -> None:
    """Called before a command uses the server."""
    home = session.home
    if not session.is_hub:
        if home.has_unmoved_history:
            print(
                f"This machine's earlier history is not pushed. It is still in {home.cluster}.\n"
                "  To hand it over, run `seatmeter sync` and `seatmeter backup old.dump` here\n"
                "  without SEATMETER_DATABASE_URL, and `seatmeter merge old.dump` on the hub.\n"
                "  Move that folder away to end this note."
            )
        return
    if home.has_unmoved_history:
        with locked(session.db, Lock.RUN):
            # Another command may have moved it while we waited for the lock.
            if home.has_unmoved_history and (added := move_history(session, is_asked=False)):
                print(added, file=sys.stderr)
    _refuse_to_start_afresh(session)
    _note_the_move(session)


def move_history(session: Session, *, is_asked: bool) -> str | None:
    """Copies the private database's history to the server, and returns a sentence on what that added, if anything.

    A server with history of its own may be another team's, and a merge cannot be undone. So that has to be asked for.
    """
    from seatmeter.job.merging import merge, missing_history, other_database

    db, cluster, added = session.db, session.home.cluster, None
    try:
        with other_database(session, cluster) as private:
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
    _note_the_move(session)
    if not added or not any(added):
        return None
    return f"Copied {added} to the server. The private database in {cluster} is no longer used."


def _refuse_to_start_afresh(session: Session) -> None:
    """An empty server beside backups is a new one, or has lost its data. Only the user can say to overwrite it."""
    settings = session.settings.backup
    backups = automatic_backups(*backup_folders(session.home, settings)) if settings.enabled else []
    if backups and not holds_data(session.db):
        raise Failure(
            "The server holds no history, but a backup does. Check SEATMETER_DATABASE_URL, and load it with "
            f"`seatmeter restore {shlex.quote(str(backups[0].file))}`. To start afresh, move the backups away."
        )


def _note_the_move(session: Session) -> None:
    # A home that cannot be written cannot hold a private database either.
    with suppress(OSError):
        if not session.home.uses_server.exists():
            session.home.make()
            session.home.uses_server.write_text("This home's history is on a Postgres server.\n", "utf-8")
