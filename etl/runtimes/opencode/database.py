"""Shows each session in opencode's database as a file of lines, so that it is loaded as any transcript is.

The database's own path stands for the work in it that we cannot read. It has no lines unless the layout has changed.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import msgspec

from seatmeter.etl.rows.names import key
from seatmeter.etl.runtimes.opencode import queries

# About what a message comes to as a line.
_BYTES_TO_A_MESSAGE = 1000
_WEEK = 7 * 86_400


class SessionDatabase:
    def entries(self, path: str) -> list[tuple[str, int, int, float]]:
        try:
            with _reading(path) as db:
                sessions = db.execute(queries.SESSIONS).fetchall()
                stamp = key(b"".join(_layout_lines(db, path)))
        except OSError:
            # Opening the database's own entry says what is wrong. A new stamp makes sure that it is opened.
            return [(path, 0, time.time_ns(), _modified(path))]
        return [(path, 0, stamp, _modified(path))] + [
            (f"{path}/{id}", messages * _BYTES_TO_A_MESSAGE, updated, updated / 1000)
            for id, messages, updated in sessions
            if isinstance(id, str) and id.replace("-", "_").isidentifier() and isinstance(updated, int)
        ]

    def open(self, path: str) -> BinaryIO:
        database, _, session = (path, "", "") if path.endswith(".db") else path.rpartition("/")
        lines = BytesIO()
        with _reading(database) as db:
            lines.writelines(_session_lines(db, session) if session else _layout_lines(db, path))
        lines.seek(0)
        return lines


@contextmanager
def _reading(path: str) -> Iterator[sqlite3.Connection]:
    """One snapshot of the database, in place. A reader of a log never blocks the client.

    With no log, the client is not running. SQLite would then make one, in a folder that may not be ours to write in.
    """
    before, is_live = _version(path), os.path.exists(f"{path}-wal")
    address = f"{Path(path).absolute().as_uri()}?mode=ro&immutable={int(not is_live)}"
    try:
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as db:
            db.text_factory = lambda text: text.decode(errors="replace")
            db.execute("begin")
            yield db
    except sqlite3.Error as error:
        raise OSError(f"SQLite cannot read it ({error})") from None
    if not is_live and _version(path) != before:
        raise OSError("opencode started while it was being read. The next sync reads it")


def _session_lines(db: sqlite3.Connection, session: str) -> Iterator[bytes]:
    header = db.execute(queries.SESSION, {"id": session}).fetchone()
    if not header:
        raise FileNotFoundError
    yield f"{header[0]}\n".encode()
    waiting = []
    for id, role, message in db.execute(queries.MESSAGES, {"id": session}):
        [parts] = db.execute(queries.PARTS, {"id": id, "role": role}).fetchone()
        waiting.append(f'{message[:-1]},"parts":{parts}}}\n'.encode())
        # A prompt's parts are written after it, so it is surely whole only once an answer has begun.
        if role != "user":
            yield from waiting
            waiting = []


def _layout_lines(db: sqlite3.Connection, path: str) -> Iterator[bytes]:
    """Two lines that mark the span of the work that we cannot read, if there is any."""
    # With no bytes at all it would look like a file that has lost its text.
    yield b"\n"
    tables = {name for [name] in db.execute(queries.TABLES)}
    try:
        for query in (queries.SESSIONS, queries.SESSION, queries.MESSAGES, queries.PARTS) if tables else ():
            db.execute(f"explain {query}", {"id": "", "role": ""})
        span = db.execute(queries.SPAN_OF_VERSION_2).fetchone() if "session_message" in tables else ()
        times = [datetime.fromtimestamp(at / 1000, UTC) for at in span if at]
    except (sqlite3.OperationalError, TypeError, ValueError):
        times = [datetime.fromtimestamp(_modified(path) - ago, UTC) for ago in (_WEEK, 0)]
    for at in times:
        yield msgspec.json.encode({"role": "unknown layout", "timestamp": at}) + b"\n"


def _version(path: str) -> tuple[int, int]:
    try:
        stat = os.stat(path)
    except FileNotFoundError:
        return 0, 0
    return stat.st_mtime_ns, stat.st_size


def _modified(path: str) -> float:
    """The log holds the newest writes, which leave the main file as it was."""
    return max(_version(path)[0], _version(f"{path}-wal")[0]) / 1e9
