"""Runs the SQL that derives steps and contexts from whatever loads have marked."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue
from typing import Any, LiteralString

from psycopg import sql

from seatmeter.db.database import Connection, Lock, connect, cores, locked, one

_MARKS_TO_A_ROUND = 50_000
_BATCH = 500


def derive(db: Connection, conninfo: str) -> None:
    """Marks are removed last, so after a crash the next call simply does the work again."""
    with locked(db, Lock.DERIVE):
        worked = False
        while marks := db.execute("select * from pending order by id limit %s", [_MARKS_TO_A_ROUND]).fetchall():
            worked = True
            with ExitStack() as stack:
                if len(marks) > 2 * _BATCH:
                    connections = [db, *(stack.enter_context(connect(conninfo)) for _ in range(cores() - 1))]
                else:
                    connections = [db]
                    stack.enter_context(db.transaction())
                _derive_marks(connections, marks)
                db.execute("delete from pending where id = any(%b)", [[mark.id for mark in marks]])
        if worked:
            _tidy(db)


def mark_everything(db: Connection, *, steps: bool) -> None:
    """Has the next `derive` relabel every context, and with `steps` redo their steps too."""
    db.execute(
        """insert into pending (context_key, session_id)
        select distinct case when %s then context_key end, session_id from context_fact""",
        [steps],
    )


def _derive_marks(connections: Sequence[Connection], marks: Sequence[Any]) -> None:
    db = connections[0]
    keys = list(dict.fromkeys(mark.context_key for mark in marks if mark.context_key is not None))
    sharing = set(_in_batches(connections, "select derive_steps(%b::bigint[])", keys)) - set(keys)
    _in_batches(connections, "select derive_steps(%b::bigint[])", list(sharing))
    related = db.execute(
        """select session_id from context where context_key = any(%b::bigint[])
        union
        select session_id from context where agent_id = any(%b::text[])""",
        [list(sharing), list({mark.agent_id for mark in marks if mark.agent_id})],
    )
    sessions = {mark.session_id for mark in marks if mark.session_id is not None}
    sessions.update(row.session_id for row in related)
    _in_batches(connections, "select derive_contexts(%b::text[])", sorted(sessions))


def _in_batches(connections: Sequence[Connection], query: LiteralString, items: Sequence[Any]) -> list[Any]:
    idle: SimpleQueue[Connection] = SimpleQueue()
    for connection in connections:
        idle.put(connection)

    def run(start: int) -> list[Any]:
        db = idle.get()
        try:
            return db.execute(query, [items[start : start + _BATCH]]).fetchall()
        finally:
            idle.put(db)

    with ThreadPoolExecutor(len(connections)) as pool:
        return [row[0] for rows in pool.map(run, range(0, len(items), _BATCH)) for row in rows]


def _tidy(db: Connection) -> None:
    """The private cluster is never up for long enough for autovacuum to come round."""
    if not one(db, "select current_setting('listen_addresses') = '' as private").private:
        return
    db.execute("select pg_stat_force_next_flush()")
    for table in db.execute(
        """select relname, n_dead_tup > 1000 + n_live_tup / 5 as has_dead_rows from pg_stat_user_tables
        where schemaname = 'seatmeter'
            and relname in ('step', 'context', 'pending', 'transcript_file')
            and n_mod_since_analyze > 1000 + n_live_tup / 5"""
    ).fetchall():
        command = sql.SQL("vacuum analyze {}" if table.has_dead_rows else "analyze {}")
        db.execute("set default_statistics_target = 20")
        db.execute(command.format(sql.Identifier(table.relname)))
