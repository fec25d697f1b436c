"""Connections, locks and small helpers for queries."""

import enum
import os
import ssl
import sys
import time
import zlib
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, LiteralString, cast

import psycopg
from psycopg import sql
from psycopg.conninfo import make_conninfo
from psycopg.pq import TransactionStatus
from psycopg.rows import namedtuple_row

from seatmeter.db.address import parse_address, why_unreachable
from seatmeter.errors import Failure, Misuse

Connection = psycopg.Connection[Any]

SQL = Path(__file__).parents[1] / "sql"

# How long we wait for a lock: at most, and while its holder does nothing in the database.
LONGEST_WAIT_SECONDS: float = 15 * 60
STALLED_SECONDS: float = 60
# A holder that has done nothing for this long is disconnected.
ABANDONED_SECONDS: float = 10 * 60

# The connections of one command, its workers and its pg_restore all have this name, so they are judged together.
_PROCESS_NAME = f"seatmeter process {os.getpid()} on {os.uname().nodename}"
# With these, a server that vanishes from the network is noticed within three minutes.
_CONNECTION_DEFAULTS = {"connect_timeout": 15, "keepalives_idle": 60, "keepalives_interval": 15, "keepalives_count": 8}
# A worker gets only a connection string, which can hold only libpq's options. Since we always give a connection a
# name, this one is never used, and can carry the id from `tie_to_tables`.
_TABLES_OPTION = "fallback_application_name"


class Lock(enum.Enum):
    """Each value says what the lock's holder is doing."""

    SCHEMA = "upgrading the database"
    DERIVE = "bringing the figures up to date"
    RUN = "writing and sending reports"
    MACHINE = "syncing {}"


class Busy(Failure):
    """Another process holds a lock, and waiting for it has not helped."""


def connect(conninfo: str) -> Connection:
    """A connection in autocommit, whose rows are named tuples."""
    options: dict[str, Any] = _CONNECTION_DEFAULTS | parse_address(conninfo)
    if options.get("sslmode") == "verify-full":
        _trust_public_authorities()
    db = _open(options)
    if _shares_sessions(db, options):
        db.close()
        raise Misuse(
            "SEATMETER_DATABASE_URL leads to a pooler, such as PgBouncer, in transaction mode. Seatmeter needs a "
            "session of its own. Connect straight to Postgres, or use a pool with pool_mode = session."
        )
    # Compiling our queries takes longer than running them, and so does sorting steps to join a few prices.
    db.execute(
        """set search_path = seatmeter; set timezone = 'UTC'; set lock_timeout = '2min';
        set work_mem = '32MB'; set jit = off; set enable_mergejoin = off; set parallel_tuple_cost = 0.02"""
    )
    if tables := options.get(_TABLES_OPTION):
        _expect_tables(db, tables)
    return db


def tie_to_tables(db: Connection, conninfo: str) -> str:
    """Notes which tables a command began with, on `db` and on each connection made with the returned string.

    A restore makes every table anew, so the id of one of them says whether there has been a restore since.
    """
    tables = one(db, "select 'transcript_file'::regclass::oid::text as id").id
    _expect_tables(db, tables)
    return make_conninfo(conninfo, **{_TABLES_OPTION: tables})


def _expect_tables(db: Connection, tables: str) -> None:
    db.execute("select set_config('seatmeter.tables', %s, false)", [tables])


def require_no_restore(db: Connection) -> None:
    """In a transaction that has written to one of our tables, the answer holds until it ends."""
    query = "select where current_setting('seatmeter.tables', true) <> 'transcript_file'::regclass::oid::text"
    if db.execute(query).rowcount:
        raise Failure("The database was restored from a backup meanwhile. Try again; nothing is lost.")


def _open(options: dict[str, Any]) -> Connection:
    os.environ["PGAPPNAME"] = options.setdefault("application_name", _PROCESS_NAME)
    try:
        return psycopg.connect(autocommit=True, row_factory=namedtuple_row, prepare_threshold=None, **options)
    except (psycopg.Error, ValueError) as error:
        raise Failure(f"Postgres cannot be reached: {why_unreachable(str(error))}, then retry.") from None


def _trust_public_authorities() -> None:
    """libpq trusts only ~/.postgresql/root.crt. The variable also reaches pg_dump, and the URL can overrule it."""
    if not os.path.exists(os.path.expanduser("~/.postgresql/root.crt")):
        os.environ.setdefault("PGSSLROOTCERT", ssl.get_default_verify_paths().cafile or "system")


def _shares_sessions(db: Connection, options: dict[str, Any]) -> bool:
    """Whether a pooler hands this connection's server session to other clients between transactions."""
    own = _server_pid(db)
    # A pooler makes up the process id that it greets a client with.
    if own == db.info.backend_pid:
        return False
    with _open(options) as other, other.transaction():
        # The other client now holds a server session. It must not be ours, and ours must not have changed.
        return _server_pid(other) == own or _server_pid(db) != own


def is_pooled(db: Connection) -> bool:
    return _server_pid(db) != db.info.backend_pid


def _server_pid(db: Connection) -> int:
    return int(one(db, "select pg_backend_pid() as pid").pid)


def cores() -> int:
    """How many connections to work on at once: one a core, and few enough for a shared server."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 16)


@contextmanager
def locked(db: Connection, lock: Lock, name: str = "") -> Iterator[None]:
    """Waits for a lock that all processes share. It ends with the connection, so a crash frees it.

    Any login can take any advisory lock, so one with a fixed key would let a laptop stop the hub. Instead we take
    one whose second half is random, and hold the lock if no trusted session has one with the same first half.
    """
    key = {"subject": zlib.crc32(f"{lock.name} {name}".encode()) >> 1, "ticket": int.from_bytes(os.urandom(4)) >> 1}
    started = time.monotonic()
    while True:
        db.execute("select pg_advisory_lock(%(subject)s::int, %(ticket)s::int)", key)
        try:
            if not (rival := _rival(db, key)):
                if lock is Lock.SCHEMA:
                    db.execute(sql_file("locks/disconnect_pushers"))
                yield
                return
        finally:
            if not db.closed and db.info.transaction_status != TransactionStatus.INERROR:
                db.execute("select pg_advisory_unlock(%(subject)s::int, %(ticket)s::int)", key)
        _wait_for(db, rival, lock.value.format(name), time.monotonic() - started)


def _rival(db: Connection, key: dict[str, int]) -> Any:
    """Nearly always nobody else has the key, and the first query is much the cheaper to plan."""
    others = db.execute(
        """select pg_stat_clear_snapshot() from pg_lock_status()
        where locktype = 'advisory' and classid = %(subject)s::oid and pid <> pg_backend_pid()""",
        key,
    )
    return db.execute(sql_file("locks/rival"), key).fetchone() if others.rowcount else None


def _wait_for(db: Connection, rival: Any, doing: str, waited: float) -> None:
    if rival.idle_seconds > ABANDONED_SECONDS and rival.pids_to_end:
        # All that it stored is committed, and the rest is rolled back. If it wakes up, it fails with a message.
        db.execute("select pg_terminate_backend(pid, 5000) from unnest(%s::int[]) as pid", [rival.pids_to_end])
        print(f"Disconnected {rival.process}, which stood still while {doing}.", file=sys.stderr)
    elif min(waited, rival.idle_seconds) > STALLED_SECONDS or waited > LONGEST_WAIT_SECONDS:
        raise Busy(
            f"Gave up waiting for {rival.process}, which is {doing}. If it is suspended or hangs, resume it or end "
            "it. Then try again; nothing is lost."
        )
    # Two that ask at the same moment both step back, and chance decides who is first the next time.
    db.execute("select pg_sleep(random() * %s)", [min(0.03 + waited / 10, 1)])


@cache
def sql_file(name: str) -> bytes:
    """The query in sql/queries/NAME.sql."""
    return (SQL / "queries" / f"{name}.sql").read_bytes()


def stored_value(db: Connection, name: str) -> str | None:
    row = db.execute("select value from setting where name = %s", [name]).fetchone()
    return row.value if row else None


def store_value(db: Connection, name: str, value: str) -> None:
    db.execute(
        "insert into setting values (%s, %s) on conflict (name) do update set value = excluded.value",
        [name, value],
    )


def one(db: Connection, query: Any, params: Any = None) -> Any:
    """The row of a query that always gives exactly one."""
    [row] = db.execute(query, params).fetchall()
    return row


@contextmanager
def same_snapshot(db: Connection, conninfo: str) -> Iterator[Connection]:
    """A second connection that sees just what `db`'s open transaction sees."""
    snapshot = one(db, "select pg_export_snapshot() as id").id
    with connect(conninfo) as other, other.transaction():
        other.execute(
            sql.SQL("set transaction isolation level repeatable read; set transaction snapshot {}").format(snapshot)
        )
        # The two work at once, so each has half the cores. Parallel workers beyond those only get in the way.
        for each in db, other:
            each.execute(
                "select set_config(name, %s::text, true) from pg_settings where name = %s and setting::integer > %s",
                [workers := max(cores() // 2 - 1, 0), "max_parallel_workers_per_gather", workers],
            )
        yield other


def stream(db: Connection, query: LiteralString | bytes, params: Any) -> AbstractContextManager[Iterator[Any]]:
    """Any number of rows in little memory. The connection is busy until the block ends."""
    # Unlike a cursor on the server, this can use parallel workers.
    return closing(cast(Generator[Any, None, None], db.cursor().stream(query, params, size=2000)))
