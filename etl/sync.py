"""Loads what is new from each machine, and keeps how each attempt ended."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from etl.loader import Loaded, Loader, changed_files
from etl.sources import LocalSource, Source
from sql.database import Connection, Lock, cores, locked
from sql.errors import Failure

_WORTH_WORKERS = 16 << 20
_MOST_NAMED = 100


class Progress(Protocol):
    def expect(self, size: int) -> None: ...

    def advance(self, size: int) -> None: ...


@dataclass(frozen=True)
class Machine:
    name: str
    source: Source


@dataclass
class Outcome:
    machine: str
    loaded: Loaded = field(default_factory=Loaded)
    error: str | None = None


def sync(
    db: Connection, conninfo: str, machines: Sequence[Machine], now: datetime, progress: Progress
) -> list[Outcome]:
    return [sync_machine(db, conninfo, machine, now, progress) for machine in machines]


def sync_machine(
    db: Connection, conninfo: str, machine: Machine, now: datetime, progress: Progress
) -> Outcome:
    outcome = Outcome(machine.name)
    with locked(db, Lock.MACHINE, machine.name):
        try:
            outcome.loaded = _load(db, conninfo, machine, progress)
        except Failure as failure:
            outcome.error = str(failure)
        db.execute(
            """insert into machine as m (machine, attempted_at, synced_at, error, unreadable)
            values (%(machine)s, %(now)s, %(synced_at)s, %(error)s, %(unreadable)s)
            on conflict (machine) do update set
                attempted_at = excluded.attempted_at,
                synced_at = greatest(m.synced_at, excluded.synced_at),
                error = excluded.error,
                unreadable = excluded.unreadable""",
            {
                "machine": machine.name,
                "now": now,
                "synced_at": None if outcome.error else now,
                "error": outcome.error,
                "unreadable": sorted(outcome.loaded.unreadable)[:_MOST_NAMED],
            },
        )
    return outcome


def _load(db: Connection, conninfo: str, machine: Machine, progress: Progress) -> Loaded:
    source = machine.source
    listing = source.list()
    loaded = Loaded(unreadable=listing.unreadable)
    jobs = changed_files(db, machine.name, listing.entries)
    size = sum(job.size for job in jobs)
    progress.expect(size)
    if isinstance(source, LocalSource) and size >= _WORTH_WORKERS and len(jobs) > 1 and cores() > 1:
        from etl.workers import load_in_parallel

        loaded.add(load_in_parallel(conninfo, machine.name, source, jobs, progress.advance))
    elif jobs:
        loaded.add(Loader(db, machine.name).load(source, jobs, progress.advance))
    return loaded
