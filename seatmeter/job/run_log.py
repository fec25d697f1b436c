"""Records each run, for `status` and for the check of the clock."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.errors import Failure

_MOST_KEPT = 10_000


@dataclass(frozen=True)
class Run:
    """`state` is running, done, outstanding, failed or killed."""

    started_at: datetime
    seconds: float | None
    exit_status: int | None
    note: str
    state: str


@dataclass
class RunEntry:
    """The run that is under way."""

    id: int
    exit_status: int = 0
    notes: list[str] = field(default_factory=list)

    def add_trouble(self, exit_status: int, note: str) -> None:
        """Of several exit statuses the gravest counts: 1, then 2, then 3."""
        self.exit_status = min(self.exit_status or exit_status, exit_status)
        self.notes.append(note)


def recent_runs(db: Connection) -> list[Run]:
    """The last five, the latest first, in the order that they began, whatever their clocks said."""
    return [Run(**row._asdict()) for row in db.execute(sql_file("delivery/recent_runs"))]


@contextmanager
def logged_run(db: Connection, now: datetime) -> Iterator[RunEntry]:
    started = time.monotonic()
    db.execute("delete from run where id <= (select max(id) - %s from run)", [_MOST_KEPT])
    entry = RunEntry(one(db, "insert into run (started_at) values (%s) returning id", [now]).id)
    try:
        yield entry
    except BaseException as error:
        entry.add_trouble(error.exit_status if isinstance(error, Failure) else 1, cause_of(error))
        raise
    finally:
        if not db.closed:
            db.execute(
                "update run set seconds = %s, exit_status = %s, note = %s where id = %s",
                [time.monotonic() - started, entry.exit_status, "; ".join(dict.fromkeys(entry.notes)), entry.id],
            )


def cause_of(error: BaseException) -> str:
    """An unexpected error is only named, since its text could quote a transcript or a secret."""
    if isinstance(error, Failure | OSError):
        return str(error)
    return "stopped" if isinstance(error, KeyboardInterrupt) else f"failed with {type(error).__name__}"
