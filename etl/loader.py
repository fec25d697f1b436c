"""Loads files into Postgres. Evidence and the files' places commit together."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from msgspec.structs import astuple, replace
from psycopg import sql

from seatmeter.db.database import Connection, setting
from seatmeter.etl.reader import ReadPosition, read, resume
from seatmeter.etl.runtimes.claude_code.parser import Parser
from seatmeter.etl.sources.local import Entry, Source, printable, unreadable

_LINES_TO_A_COMMIT = 50_000
_FILES_TO_A_QUERY = 20_000


class Job(NamedTuple):
    entry: Entry
    stored: ReadPosition | None

    @property
    def size(self) -> int:
        return max(self.entry.size - (self.stored.read_to if self.stored else 0), 0)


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
        listed = entries[start : start + _FILES_TO_A_QUERY]
        columns = [printable(e.path) for e in listed], [e.size for e in listed], [e.stamp for e in listed]
        # Only listed files are looked up, so files long deleted cost nothing.
        for index, *stored in db.execute(
            """select listed.n - 1 as index, f.*
            from rows from (
                unnest(%b::text[]), unnest(%b::bigint[]), unnest(%b::bigint[])
            ) with ordinality as listed (path, size, stamp, n)
            left join lateral (
                select * from transcript_file where machine = %s and path = listed.path limit 1
            ) as f on true
            where (f.size, f.stamp) is distinct from (listed.size, listed.stamp)""",
            [*columns, machine],
        ):
            jobs.append(Job(listed[index], ReadPosition(*stored) if stored[0] else None))
    return sorted(jobs, key=lambda job: job.entry.modified)


class Loader:
    """One machine's parser and one connection."""

    def __init__(self, db: Connection, machine: str) -> None:
        self._db = db
        self._machine = machine
        # The hub's lists apply, so a laptop that pushes extracts just what the hub would.
        known = [row.action for row in db.execute("select action from action_kind where action like '$%'")]
        self._parser = Parser(machine, known, ZoneInfo(setting(db, "timezone") or "UTC"))
        self._places: dict[str, ReadPosition] = {}
        self._lines = 0
        self._may_repeat = False
        self._types: dict[str, list[int]] = {}

    def load(self, source: Source, jobs: Iterable[Job], advance: Callable[[int], None] | None = None) -> Loaded:
        loaded = Loaded()
        for job in jobs:
            try:
                place = self._load_file(source, job)
            except FileNotFoundError:
                pass
            except OSError as error:
                loaded.unreadable.append(unreadable(job.entry.path, error))
            else:
                loaded.files += 1
                loaded.size += job.size
                if place.skipped_lines or place.ends_torn:
                    loaded.damaged.add(place.path)
            if advance:
                advance(job.size)
        self.commit()
        return loaded

    def _load_file(self, source: Source, job: Job) -> ReadPosition:
        with source.open(job.entry.path) as file:
            place = resume(file, job.entry, self._machine, job.stored)
            rereading = job.stored is not None and place.read_to == 0
            for lines in read(file, job.entry, place, self._parser):
                self._places[place.path] = replace(place)
                self._lines += lines
                self._may_repeat |= rereading
                if self._lines >= _LINES_TO_A_COMMIT:
                    self.commit()
        return place

    def commit(self) -> None:
        """Stores what was read so far."""
        if not self._places:
            return
        evidence = self._parser.take_evidence()
        places, self._places, self._lines = self._places, {}, 0
        may_repeat, self._may_repeat = self._may_repeat, False
        with self._db.transaction():
            for table, rows in evidence.tables().items():
                if may_repeat:
                    self._copy_new(table, rows)
                else:
                    self._copy(table, rows)
            self._copy("pending", evidence.pending(), "context_key", "session_id", "agent_id")
            self._stage("transcript_file", map(astuple, places.values()))
            self._db.execute(_STORE_PLACES)

    def _copy(self, table: str, rows: Iterable[tuple[Any, ...]], *columns: str) -> None:
        name, names = sql.Identifier(table), sql.SQL(", ").join(map(sql.Identifier, columns))
        cursor = self._db.cursor()
        if table not in self._types:
            cursor.execute(sql.SQL("select {} from {} limit 0").format(names if columns else sql.SQL("*"), name))
            self._types[table] = [column.type_code for column in cursor.description or ()]
        target = sql.SQL("{} ({})").format(name, names) if columns else name
        with cursor.copy(sql.SQL("copy {} from stdin (format binary)").format(target)) as copy:
            copy.set_types(self._types[table])
            for row in rows:
                copy.write_row(row)

    def _stage(self, table: str, rows: Iterable[tuple[Any, ...]]) -> sql.Identifier:
        staged = sql.Identifier(f"new_{table}")
        create = sql.SQL("create temp table if not exists {} (like {}) on commit delete rows")
        self._db.execute(create.format(staged, sql.Identifier(table)))
        self._copy(f"new_{table}", rows)
        return staged

    def _copy_new(self, table: str, rows: Iterable[tuple[Any, ...]]) -> None:
        """Repeats would do no harm to the figures, but a file that is often rewritten would pile them up."""
        self._db.execute(_INSERT_NEW.format(table=sql.Identifier(table), staged=self._stage(table, rows)))


_INSERT_NEW = sql.SQL(
    """insert into {table}
    select * from {staged}
    except
    select * from {table} where context_key = any(array(select distinct context_key from {staged}))"""
)
_PLACE_COLUMNS = [sql.Identifier(name) for name in ReadPosition.__struct_fields__]
_STORE_PLACES = sql.SQL(
    """insert into transcript_file select * from new_transcript_file
    on conflict (machine, path) do update set ({}) = ({})"""
).format(
    sql.SQL(", ").join(_PLACE_COLUMNS),
    sql.SQL(", ").join(sql.Identifier("excluded", name) for name in ReadPosition.__struct_fields__),
)
