"""How one sync of one machine went. The hub records its own attempts, and those that laptops send it."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from seatmeter.db.database import Connection, sql_file

Moment = Annotated[datetime, Meta(tz=True)]


class FolderState(Struct, frozen=True):
    """What a folder held when it was last listed. Its oldest and newest files later show if a clean-up has run."""

    path: str
    seen_to: Moment
    # Those of the runtimes' subfolders that it had, such as `projects`.
    subfolders: list[str]
    oldest_file: str = ""
    newest_file: str = ""
    # In Unix seconds, by the clock of the machine that has the folder. It is 0 for a folder with no transcripts.
    newest_modified: float = 0
    # True while its transcripts are gone. The rest then still describes the last time that they were there.
    is_missing: bool = False
    oldest_modified: float = 0
    # Its clean-up keeps files for at least this long. It is 0 until a clean-up has been seen there.
    kept_seconds: float = 0
    # The age at which the client's settings have it delete them. It is 0 where none does, and over SSH.
    keeps_days: float = 0


class LostSpan(Struct, frozen=True):
    folder: str
    starts_at: Moment
    ends_at: Moment


class Attempt(Struct):
    """A sync with no `error` is complete: it listed every folder and read all that it could."""

    at: Moment
    folders: list[FolderState]
    error: str | None = None
    lost: list[LostSpan] = []
    # Each is a path and the reason. Broken links are among them, but hide no work.
    unreadable: list[str] = []
    unreadable_from: Moment | None = None
    unreadable_to: Moment | None = None
    # The times of the oldest and the newest transcript in the machine's folders that no sync reads.
    unread_from: Moment | None = None
    unread_to: Moment | None = None
    is_temporary: bool = False


def record_attempt(db: Connection, machine: str, attempt: Attempt) -> None:
    encoded = {name: msgspec.json.encode(getattr(attempt, name)).decode() for name in ("folders", "lost")}
    db.execute(sql_file("machines/record_attempt"), {**msgspec.structs.asdict(attempt), **encoded, "machine": machine})


def end_future_spans(db: Connection, now: datetime) -> None:
    db.execute(sql_file("machines/end_future_spans"), {"now": now})


def undo_future_syncs(db: Connection, now: datetime) -> None:
    """A sync at a wrong time must not vouch for time that had not yet passed."""
    db.execute(sql_file("machines/undo_future_syncs"), {"now": now})
