"""Loads what is new from each machine, and records what each attempt saw."""

import threading
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from typing import Protocol

import msgspec
from psycopg.conninfo import make_conninfo

from seatmeter.db.database import Connection, Lock, connect, cores, locked, require_no_restore
from seatmeter.errors import Failure
from seatmeter.etl.load.changed_files import changed_files
from seatmeter.etl.load.loader import Loaded, Loader
from seatmeter.etl.load.privacy import Privacy
from seatmeter.etl.machines.attempt import Attempt, FolderState, record_attempt
from seatmeter.etl.machines.clean_up import with_clean_up
from seatmeter.etl.machines.survey import Survey, span_of_work, why_missing
from seatmeter.etl.sources.files import USUAL_SESSION, Job, from_unix, printable
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import Source

_BYTES_WORTH_WORKERS = 16 << 20
# Together these two bound the memory and the database connections, however many machines there are.
_MOST_LOADING = 8
_REMOTE_BYTES_TO_A_COMMIT = 8 << 20
_MOST_UNREADABLE_NAMED = 100
_MOST_UNREADABLE_COUNTED = 20_000


class Progress(Protocol):
    def expect(self, size: int) -> None: ...

    def advance(self, size: int) -> None: ...


@dataclass(frozen=True)
class Machine:
    """With no `paths`, the usual folders are read. Sessions in `private` folders are stored without their names."""

    name: str
    source: Source
    paths: Sequence[str]
    private: Sequence[str]
    # Whether the settings here say so. On a runner, the hub's word counts too.
    is_temporary: bool = False


@dataclass
class SyncResult:
    machine: str
    attempt: Attempt
    loaded: Loaded = field(default_factory=Loaded)


@dataclass(frozen=True)
class Destination:
    """Where a sync reads its earlier state, and where it writes. The defaults are the hub's own tables."""

    machines: str = "machine"
    positions: str = "transcript_file"
    prefix: str = ""
    record: Callable[[Connection, str, Attempt], None] = record_attempt


@dataclass(frozen=True)
class Sync:
    """`unread` lists, by machine, its folders that are not read. Only the times of their files are recorded."""

    conninfo: str
    destination: Destination
    now: datetime
    progress: Progress
    unread: Mapping[str, Sequence[str]] = field(default_factory=dict)

    def run(self, db: Connection, machines: Sequence[Machine]) -> list[SyncResult]:
        """Local folders go first, since their workers can fork only while there is one thread."""
        results = {m.name: self._attempt(db, m) for m in machines if isinstance(m.source, LocalSource)}
        turns = threading.Semaphore(_MOST_LOADING)

        def pull(machine: Machine) -> None:
            with closing(machine.source):
                error = None
                # Before taking a turn, so that machines that are off use none up.
                try:
                    machine.source.connect()
                except Failure as failure:
                    error = str(failure)
                with turns, connect(self.conninfo) as own:
                    results[machine.name] = self._attempt(own, machine, error)

        _in_threads([partial(pull, machine) for machine in machines if machine.name not in results])
        return [results[machine.name] for machine in machines]

    def _attempt(self, db: Connection, machine: Machine, error: str | None = None) -> SyncResult:
        query = f"select folders::text, synced_at, temporary from {self.destination.machines} where machine = %s"
        is_temporary = machine.is_temporary or any(row.temporary for row in db.execute(query.encode(), [machine.name]))
        # Runners only add to the inbox, and each has files of its own, so none waits for another.
        with nullcontext() if is_temporary and self.destination.prefix else locked(db, Lock.MACHINE, machine.name):
            # What one runner's folders held says nothing of the next one's.
            stored = None if is_temporary else db.execute(query.encode(), [machine.name]).fetchone()
            folders = msgspec.json.decode(stored.folders, type=list[FolderState]) if stored else []
            result = SyncResult(machine.name, Attempt(self.now, folders, error, is_temporary=machine.is_temporary))
            if span := span_of_work(machine.source, self.unread.get(machine.name, ())):
                result.attempt.unread_from, result.attempt.unread_to = (min(at, self.now) for at in span)
            try:
                if not error:
                    self._read(db, replace(machine, is_temporary=is_temporary), stored and stored.synced_at, result)
                    require_no_restore(db)
            except Failure as failure:
                result.attempt.error = str(failure)
            self.destination.record(db, machine.name, result.attempt)
        return result

    def _read(self, db: Connection, machine: Machine, synced_at: datetime | None, result: SyncResult) -> None:
        attempt, privacy = result.attempt, Privacy(machine.private)
        survey = Survey(machine.source, machine.paths, attempt.folders, synced_at)
        for jobs in changed_files(db, self.destination.positions, machine.name, survey.listing(), privacy):
            loaded = self._load(db, machine, [job._replace(synced_at=synced_at) for job in jobs])
            for modified in _times_of_unreadable(jobs, loaded.unreadable):
                _widen_unreadable(attempt, modified - USUAL_SESSION, modified)
            result.loaded.add(loaded)
            del result.loaded.unreadable[_MOST_UNREADABLE_COUNTED:]
        for walk in (folder.walk for folder in survey.folders):
            result.loaded.unreadable += walk.unreadable + walk.broken_links
            if walk.unreadable:
                _widen_unreadable(attempt, synced_at or from_unix(0), self.now)
        attempt.unreadable = list(map(privacy.hide, sorted(result.loaded.unreadable)[:_MOST_UNREADABLE_NAMED]))
        attempt.folders, attempt.lost = survey.states(self.now), survey.lost_spans(self.now)
        if isinstance(machine.source, LocalSource):
            attempt.folders = list(map(with_clean_up, attempt.folders))
        # A job may end before its agent has run.
        if (missing := survey.missing(self.now)) and not machine.is_temporary:
            attempt.error = why_missing(missing[0])

    def _load(self, db: Connection, machine: Machine, jobs: Sequence[Job]) -> Loaded:
        name, source, prefix, advance = machine.name, machine.source, self.destination.prefix, self.progress.advance
        size = sum(job.size for job in jobs)
        self.progress.expect(size)
        if not isinstance(source, LocalSource):
            return self._load_remote(Loader(db, name, prefix, machine.private), source, jobs)
        if size >= _BYTES_WORTH_WORKERS and len(jobs) > 1 and cores() > 1:
            # Most syncs need no workers, and would pay for the import of multiprocessing.
            from seatmeter.etl.load.workers import load_in_parallel

            conninfo = make_conninfo(self.conninfo, application_name=db.info.parameter_status("application_name"))
            return load_in_parallel(conninfo, name, source, jobs, advance, prefix, machine.private)
        return Loader(db, name, prefix, machine.private).load(source, jobs, advance)

    def _load_remote(self, loader: Loader, source: Source, jobs: Sequence[Job]) -> Loaded:
        uncommitted = 0

        def advance(size: int) -> None:
            nonlocal uncommitted
            self.progress.advance(size)
            uncommitted += size
            if uncommitted >= _REMOTE_BYTES_TO_A_COMMIT:
                loader.commit()
                uncommitted = 0

        source.read_ahead(jobs)
        try:
            return loader.load(source, jobs, advance)
        except Failure:
            # The files read so far need not cross the link again.
            loader.commit()
            raise


def _times_of_unreadable(jobs: Sequence[Job], notes: Sequence[str]) -> Iterator[datetime]:
    """When each file that a note names was last changed. A note starts with the file's path."""
    notes = sorted(notes)
    for job in jobs if notes else ():
        start = f"{printable(job.entry.path)}: "
        if (index := bisect_left(notes, start)) < len(notes) and notes[index].startswith(start):
            yield from_unix(job.entry.modified)


def _widen_unreadable(attempt: Attempt, start: datetime, end: datetime) -> None:
    attempt.unreadable_from = min(attempt.unreadable_from or start, start)
    attempt.unreadable_to = max(attempt.unreadable_to or end, end)


def _in_threads(calls: Sequence[Callable[[], None]]) -> None:
    errors: list[Exception] = []

    def run(call: Callable[[], None]) -> None:
        try:
            call()
        except Exception as error:
            errors.append(error)

    # These are daemon threads, since with an executor Ctrl-C would have to wait for them.
    threads = [threading.Thread(target=run, args=[call], daemon=True) for call in calls]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
