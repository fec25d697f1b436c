"""Connections, locks and small helpers for queries."""

import enum
import os
from collections.abc import Generator, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any, LiteralString, cast

import psycopg
from psycopg import sql
from psycopg.rows import namedtuple_row

from seatmeter.errors import Failure, Misuse

Connection = psycopg.Connection[Any]

SQL = Path(__file__).parents[1] / "sql"
_LOCK_SPACE = 0x5EA7


class Lock(enum.IntEnum):
    SCHEMA = 1
    DERIVE = 2
    RUN = 3
    MACHINE = 4


def connect(conninfo: str) -> Connection:
    """A connection in autocommit, whose rows are named tuples."""
    try:
        options: dict[str, Any] = {"connect_timeout": 15, **psycopg.conninfo.conninfo_to_dict(conninfo)}
    except psycopg.ProgrammingError:
        # libpq's own message can quote the password.
        raise Misuse(
            "SEATMETER_DATABASE_URL is not a Postgres URL. Write it as postgresql://user@host/database."
        ) from None
    try:
        db = psycopg.connect(autocommit=True, row_factory=namedtuple_row, prepare_threshold=None, **options)
    except psycopg.OperationalError as error:
        reason = str(error).splitlines()[0]
        raise Failure(f"Postgres cannot be reached: {reason}. Check it and its URL, then retry.") from None
    # Compiling our queries takes longer than running them, and so does sorting steps to join a few prices.
    db.execute(
        """set search_path = seatmeter; set timezone = 'UTC';
        set work_mem = '32MB'; set jit = off; set enable_mergejoin = off; set parallel_tuple_cost = 0.02"""
    )
    return db


def cores() -> int:
    """How many connections to work on at once: one a core, and few enough for a shared server."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, 16)


@contextmanager
def locked(db: Connection, lock: Lock, name: str = "") -> Iterator[None]:
    """Waits for a lock that all processes share. It ends with the connection, so a crash frees it."""
    key = (_LOCK_SPACE + lock, name)
    db.execute("select pg_advisory_lock(%s, hashtext(%s))", key)
    try:
        yield
    finally:
        if not db.closed:
            db.execute("select pg_advisory_unlock(%s, hashtext(%s))", key)


def setting(db: Connection, name: str) -> str | None:
    row = db.execute("select value from setting where name = %s", [name]).fetchone()
    return row.value if row else None


def store_setting(db: Connection, name: str, value: str) -> None:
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
        yield other


def stream(db: Connection, query: LiteralString, params: Any) -> AbstractContextManager[Iterator[Any]]:
    """Any number of rows in little memory. The connection is busy until the block ends."""
    # Unlike a cursor on the server, this can use parallel workers.
    return closing(cast(Generator[Any, None, None], db.cursor().stream(query, params, size=2000)))
