"""Keeps the machine table: which machines are expected to report, and under which names."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from msgspec import Struct
from psycopg import sql

from seatmeter.db.database import Connection, Lock, locked, sql_file
from seatmeter.etl.machines.attempt import FolderState
from seatmeter.etl.rows.tables import EVIDENCE
from seatmeter.etl.runtimes.registry import RUNTIMES

# The tables of evidence and read positions. Derived tables take the new name when they are derived again.
_TABLES_WITH_MACHINE = (
    *(table.name for table in EVIDENCE if "machine" in table.row.__struct_fields__),
    "transcript_file",
    "lost_span",
)


class Origin(Struct, frozen=True):
    """How the hub reads a machine. With no `paths` it reads the usual folders."""

    ssh: str | None = None
    paths: list[str] = []
    timeout_seconds: float = 60
    # The private folders' own names are not stored.
    has_private_folders: bool = False


class Member(Struct):
    """A machine as the hub's settings give it. One that pushes has no origin."""

    machine: str
    origin: Origin | None
    account: str | None = None
    login: str | None = None
    retired: bool = False
    temporary: bool | None = None


class KnownMachine(NamedTuple):
    """`origin` is also None for a machine that only an earlier release has read."""

    origin: Origin | None
    # Those that held transcripts at the last sync.
    folders: list[str]
    account: str | None
    pushes: bool
    retired: bool
    synced_at: datetime | None


def known_machines(db: Connection) -> dict[str, KnownMachine]:
    return {
        row.machine: KnownMachine(
            msgspec.convert(row.origin, Origin | None),
            [state.path for state in msgspec.convert(row.folders, list[FolderState]) if state.newest_file],
            row.account,
            row.pushes,
            row.retired,
            row.synced_at,
        )
        for row in db.execute("select machine, origin, folders, account, pushes, retired, synced_at from machine")
    }


def enrol(db: Connection, members: Sequence[Member]) -> None:
    db.execute(sql_file("machines/enrol"), {"members": msgspec.json.encode(members).decode()})


def rename(db: Connection, old: str, new: str) -> None:
    """Moves a machine's history to the new name. If that name has history too, the two are joined."""
    names = {"old": old, "new": new}
    with locked(db, Lock.MACHINE, old), locked(db, Lock.DERIVE), db.transaction():
        db.execute("delete from machine where machine = %(new)s and synced_at is null", names)
        db.execute(sql_file("machines/prepare_rename"), names)
        for table in map(sql.Identifier, _TABLES_WITH_MACHINE):
            db.execute(sql.SQL("update {} set machine = %(new)s where machine = %(old)s").format(table), names)
        db.execute("delete from machine where machine = %(old)s", names)


def settle_ties(db: Connection, order: Sequence[str], since: datetime) -> None:
    """A context that several machines loaded in one sync goes to the first in `order`, whichever was quicker."""
    db.execute(sql_file("machines/settle_ties"), {"order": list(order), "since": since})


def settle_first_syncs(db: Connection) -> None:
    """Decides how far back each machine's first sync could see. Call it after deriving."""
    runtimes = [runtime.name for runtime in RUNTIMES if runtime.cleans_up]
    db.execute(sql_file("machines/settle_first_syncs"), {"runtimes": runtimes})
