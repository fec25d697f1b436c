"""Loads files into Postgres. Evidence and the files' read positions are committed together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from seatmeter.db.database import Connection, setting
from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.evidence import Evidence, Table
from seatmeter.etl.files import Entry, Opener, ReadPosition, printable, unreadable
from seatmeter.etl.files import Job as Job
from seatmeter.etl.reader import FileReader, is_compressed, job_for, resume
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of
from seatmeter.etl.runtimes.runtime import Runtime, TeamRules
from seatmeter.etl.writer import Writer

_LINES_TO_A_COMMIT = 50_000
_FILES_TO_A_QUERY = 20_000

# Only listed files are looked up, so files that were deleted long ago cost nothing.
_CHANGED_FILES = f"""
    select listed.n - 1 as index, {", ".join(f"f.{name}" for name in ReadPosition.__struct_fields__)}
    from rows from (unnest(%b::text[]), unnest(%b::bigint[]), unnest(%b::bigint[]), unnest(%b::smallint[]))
        with ordinality as listed (path, size, stamp, parser_version, n)
    left join lateral (select * from transcript_file where machine = %s and path = listed.path limit 1) as f on true
    where (f.size, f.stamp) is distinct from (listed.size, listed.stamp) or f.parser_version < listed.parser_version
""".encode()


@dataclass
class Loaded:
    files: int = 0
    size: int = 0
    unreadable: list[str] = field(default_factory=list)
    damaged: set[str] = field(default_factory=set)

    def add(self, other: "Loaded") -> None:
        self.files += other.files
        self.size += other.size
        self.unreadable += other.unreadable
        self.damaged |= other.damaged


def changed_files(db: Connection, machine: str, entries: Sequence[Entry]) -> list[Job]:
    """The files with something new, oldest first, so that steps lie in about the order of time."""
    jobs = []
    # In the index's order, each look-up finds its page at hand.
    entries = sorted(entries)
    for start in range(0, len(entries), _FILES_TO_A_QUERY):
        listed = [(e, runtime) for e in entries[start : start + _FILES_TO_A_QUERY] if (runtime := runtime_of(e.path))]
        columns = (
            [printable(entry.path) for entry, _ in listed],
            [entry.size for entry, _ in listed],
            [entry.stamp for entry, _ in listed],
            [runtime.parser_version for _, runtime in listed],
        )
        for index, *values in db.execute(_CHANGED_FILES, [*columns, machine]):
            entry, runtime = listed[index]
            jobs.append(job_for(entry, ReadPosition(*values) if values[0] else None, runtime))
    return sorted(jobs, key=lambda job: job.entry.modified)


class Loader:
    """Loads one machine's files over one connection.

    With a `prefix`, rows are only appended, to tables such as inbox_sighting, from which the hub admits them.
    """

    def __init__(self, db: Connection, machine: str, prefix: str = "", private: Sequence[str] = ()) -> None:
        self._db = db
        self._machine = machine
        self._writer = Writer(db, prefix)
        # The hub's lists apply, so a laptop that pushes extracts just what the hub would.
        programs = dict(db.execute("select action, kind from action_kind where action like '$%'").fetchall())
        self._rules = TeamRules(Shell(programs), ZoneInfo(setting(db, "timezone") or "UTC"))
        self._evidence = {runtime.name: Evidence(machine, runtime.name) for runtime in RUNTIMES}
        self._positions: dict[str, ReadPosition] = {}
        self._lines = 0
        self._reread = False

    def load(self, source: Opener, jobs: Iterable[Job], advance: Callable[[int], None] | None = None) -> Loaded:
        loaded = Loaded()
        for job in jobs:
            runtime = runtime_of(job.entry.path)
            assert runtime
            try:
                position = self._load_file(source, job, runtime)
            except FileNotFoundError:
                pass
            except OSError as error:
                loaded.unreadable.append(unreadable(job.entry.path, error))
            else:
                loaded.files += 1
                loaded.size += job.size
                if position.skipped_lines or position.ends_torn:
                    loaded.damaged.add(position.path)
            if advance:
                advance(job.size)
        self.commit()
        return loaded

    def _load_file(self, source: Opener, job: Job, runtime: Runtime) -> ReadPosition:
        with source.open(job.entry.path) as file:
            position = resume(file, job, self._machine, runtime)
            reread = job.stored is not None and position.read_to == 0
            self._reread |= reread
            if is_compressed(job.entry.path):
                # If unpacking fails halfway, this tells the next try that some evidence is stored already.
                self._positions[position.path] = replace(position)
            reader = FileReader(runtime, position, self._evidence[runtime.name], self._rules)
            for lines in reader.read(file, job.entry):
                self._positions[position.path] = replace(position)
                self._lines += lines
                self._reread |= reread
                if self._lines >= _LINES_TO_A_COMMIT:
                    self.commit()
        return position

    def commit(self) -> None:
        """Stores what was read so far."""
        if not self._positions:
            return
        with self._db.transaction():
            for runtime in RUNTIMES:
                evidence = self._evidence[runtime.name]
                for table in evidence.tables():
                    self._writer.add_evidence(table, runtime.parser_version, may_repeat=self._reread)
                self._writer.add(evidence.pending(self._reread))
                evidence.clear()
            positions = Table("transcript_file", ReadPosition.__struct_fields__, self._positions.values())
            self._writer.upsert(positions, key=("machine", "path"))
        self._positions, self._lines, self._reread = {}, 0, False
