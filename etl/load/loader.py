"""Loads files into Postgres. Evidence and the files' read positions are committed together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from seatmeter.db.database import Connection, one
from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.load.privacy import Privacy
from seatmeter.etl.load.reader import FileReader, is_compressed, resume
from seatmeter.etl.load.writer import Writer
from seatmeter.etl.rows.evidence import Evidence, TableRows
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of
from seatmeter.etl.runtimes.runtime import Runtime, TeamRules, reading_version
from seatmeter.etl.sources.files import Job, Opener, unreadable

_LINES_TO_A_COMMIT = 50_000


@dataclass
class Loaded:
    files: int = 0
    size: int = 0
    unreadable: list[str] = field(default_factory=list)
    damaged: set[str] = field(default_factory=set)
    saved_outputs: list[str] = field(default_factory=list)

    def add(self, other: "Loaded") -> None:
        self.files += other.files
        self.size += other.size
        self.unreadable += other.unreadable
        self.damaged |= other.damaged
        self.saved_outputs += other.saved_outputs


class Loader:
    """Loads one machine's files over one connection.

    With a `prefix`, rows are only appended, to tables such as inbox_sighting, from which the hub admits them.
    """

    def __init__(self, db: Connection, machine: str, prefix: str = "", private: Sequence[str] = ()) -> None:
        self._db = db
        self._machine = machine
        self._privacy = Privacy(private)
        self._writer = Writer(db, prefix)
        # The hub's rules apply, so a laptop that pushes extracts just what the hub would.
        zone, rereadings = one(db, "select zone, rereadings from parsing_rules")
        programs = dict(db.execute("select action, kind from action_kind where action like '$%'").fetchall())
        self._rules = TeamRules(Shell(programs), ZoneInfo(zone))
        self._versions = {runtime.name: reading_version(runtime, rereadings) for runtime in RUNTIMES}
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
                if position.drift == "output":
                    loaded.saved_outputs.append(position.path)
            if advance:
                advance(job.size)
        self.commit()
        return loaded

    def _load_file(self, source: Opener, job: Job, runtime: Runtime) -> ReadPosition:
        with source.open(job.entry.path) as file:
            position = resume(file, job, self._machine, runtime, self._versions[runtime.name])
            position.path = self._privacy.hide(job.entry.path)
            reread = job.stored is not None and position.read_to == 0
            self._reread |= reread
            if is_compressed(job.entry.path):
                # If unpacking fails halfway, this tells the next try that some evidence is stored already.
                self._positions[position.path] = replace(position)
            kept = self._evidence[runtime.name]
            found = Evidence(self._machine, runtime.name) if self._privacy.digest else kept
            for lines in FileReader(runtime, position, found, self._rules).read(file, job.entry):
                if found is not kept:
                    self._privacy.screen(found, position, job.entry.path, runtime)
                    kept.take_from(found)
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
                    self._writer.add_evidence(table, self._versions[runtime.name], may_repeat=self._reread)
                self._writer.add(evidence.pending(self._reread))
                evidence.clear()
            positions = TableRows("transcript_file", ReadPosition.__struct_fields__, self._positions.values())
            self._writer.upsert(positions, key=("machine", "path"))
        self._positions, self._lines, self._reread = {}, 0, False
