"""Loads what is new from each machine, and keeps how each attempt ended."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Protocol

from seatmeter.db.database import Connection, Lock, connect, cores, locked
from seatmeter.errors import Failure
from seatmeter.etl.loader import Job, Loaded, Loader, changed_files
from seatmeter.etl.machines import record_attempt
from seatmeter.etl.sources.local import LocalSource

if TYPE_CHECKING:
    from seatmeter.etl.sources.ssh.source import SshSource

_WORTH_WORKERS = 16 << 20
# Together these bound the memory and the database connections, however many machines there are.
_MOST_LOADING = 8
_REMOTE_BYTES_TO_A_COMMIT = 8 << 20


class Progress(Protocol):
    def expect(self, size: int) -> None: ...

    def advance(self, size: int) -> None: ...


@dataclass(frozen=True)
class Machine:
    name: str
    source: "LocalSource | SshSource"


@dataclass
class SyncResult:
    machine: str
    loaded: Loaded = field(default_factory=Loaded)
    error: str | None = None


def sync(
    db: Connection, conninfo: str, machines: Sequence[Machine], now: datetime, progress: Progress
) -> list[SyncResult]:
    """Local folders go first, since their workers can fork only while there is one thread."""
    run = _Sync(conninfo, now, progress)
    pulls = []
    for machine in machines:
        if isinstance(machine.source, LocalSource):
            run.attempt(db, machine)
        else:
            pulls.append(partial(run.pull, machine, machine.source))
    _side_by_side(pulls)
    return [run.outcomes[machine.name] for machine in machines]


class _Sync:
    def __init__(self, conninfo: str, now: datetime, progress: Progress) -> None:
        self.outcomes: dict[str, SyncResult] = {}
        self._conninfo = conninfo
        self._now = now
        self._progress = progress
        self._turns = threading.Semaphore(_MOST_LOADING)

    def pull(self, machine: Machine, source: "SshSource") -> None:
        with closing(source):
            error = None
            # Before taking a turn, so that machines that are off use none up.
            try:
                source.connect()
            except Failure as failure:
                error = str(failure)
            with self._turns, connect(self._conninfo) as db:
                self.attempt(db, machine, error)

    def attempt(self, db: Connection, machine: Machine, error: str | None = None) -> None:
        outcome = self.outcomes[machine.name] = SyncResult(machine.name, error=error)
        with locked(db, Lock.MACHINE, machine.name):
            try:
                if not error:
                    outcome.loaded = self._load(db, machine)
            except Failure as failure:
                outcome.error = str(failure)
            record_attempt(db, machine.name, self._now, outcome.error, outcome.loaded.unreadable)

    def _load(self, db: Connection, machine: Machine) -> Loaded:
        name, source, advance = machine.name, machine.source, self._progress.advance
        listing = source.list()
        loaded = Loaded(unreadable=listing.unreadable)
        jobs = changed_files(db, name, listing.entries)
        if not jobs:
            return loaded
        size = sum(job.size for job in jobs)
        self._progress.expect(size)
        if not isinstance(source, LocalSource):
            loaded.add(self._load_remote(Loader(db, name), source, jobs))
        elif size >= _WORTH_WORKERS and len(jobs) > 1 and cores() > 1:
            from seatmeter.etl.workers import load_in_parallel

            loaded.add(load_in_parallel(self._conninfo, name, source, jobs, advance))
        else:
            loaded.add(Loader(db, name).load(source, jobs, advance))
        return loaded

    def _load_remote(self, loader: Loader, source: "SshSource", jobs: Sequence[Job]) -> Loaded:
        uncommitted = 0

        def advance(size: int) -> None:
            nonlocal uncommitted
            self._progress.advance(size)
            uncommitted += size
            if uncommitted >= _REMOTE_BYTES_TO_A_COMMIT:
                loader.commit()
                uncommitted = 0

        from seatmeter.etl.sources.ssh.download import Wanted

        source.read_ahead([Wanted(job.entry, _expected_start(job)) for job in jobs])
        try:
            return loader.load(source, jobs, advance)
        except Failure:
            # The files read so far need not cross the link again.
            loader.commit()
            raise


def _expected_start(job: Job) -> int:
    stored = job.stored
    return stored.read_to if stored and stored.fingerprint and (job.entry.size > stored.size or stored.stamp < 0) else 0


def _side_by_side(calls: Sequence[Callable[[], None]]) -> None:
    errors: list[Exception] = []

    def run(call: Callable[[], None]) -> None:
        try:
            call()
        except Exception as error:
            errors.append(error)

    # Ctrl-C would have to wait for an executor's threads.
    threads = [threading.Thread(target=run, args=[call], daemon=True) for call in calls]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
