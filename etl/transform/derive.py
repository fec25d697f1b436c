"""Runs the SQL that derives steps and contexts from whatever loads have marked."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from datetime import datetime
from typing import Any, LiteralString

from psycopg import sql
from psycopg.pq import TransactionStatus

from seatmeter.db.database import Connection, Lock, connect, cores, locked, one
from seatmeter.db.side_by_side import SideBySide

# Raise this when the same evidence would give other rows. The next command then derives all history again.
DERIVE_VERSION = 5

_MARKS_TO_A_ROUND = 50_000
_BATCH = 500

# For each context, the time of its earliest new evidence. None asks for the whole context.
_Stale = dict[int, datetime | None]


def derive(db: Connection, conninfo: str) -> None:
    """Marks are removed last, so after a crash the next call simply does the work again."""
    with locked(db, Lock.DERIVE):
        # Other connections could not see what the caller's transaction has loaded.
        in_transaction = db.info.transaction_status != TransactionStatus.IDLE
        worked = False
        while marks := db.execute("select * from pending order by id limit %s", [_MARKS_TO_A_ROUND]).fetchall():
            worked = True
            with ExitStack() as stack:
                if len(marks) > 2 * _BATCH and not in_transaction:
                    connections = [db, *(stack.enter_context(connect(conninfo)) for _ in range(cores() - 1))]
                else:
                    connections = [db]
                    stack.enter_context(db.transaction())
                _derive_marks(connections, marks)
                db.execute("delete from pending where id = any(%b)", [[mark.id for mark in marks]])
        if worked and not in_transaction:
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
    stale: _Stale = {}
    # A file that is read again can replace evidence of any time.
    _widen(stale, ((m.context_key, None if m.reread else m.since) for m in marks if m.context_key is not None))
    sharing = []
    # In a first load, every context that shares a step is waiting to be derived anyway.
    if one(db, "select exists (select from step)").exists:
        query: LiteralString = "select * from broadcast_hearers(%b::bigint[], %b::timestamptz[])"
        _widen(stale, _in_batches(connections, query, list(stale), list(stale.values())))
        query = "select * from sharing_contexts(%b::bigint[], %b::timestamptz[])"
        sharing = _in_batches(connections, query, list(stale), list(stale.values()))
        _widen(stale, sharing)
    reread = sorted({mark.session_id for mark in marks if mark.reread and mark.session_id is not None})
    _in_batches(connections, "select drop_replaced_evidence(%b::text[])", reread)
    query = "select derive_steps(%b::bigint[], %b::timestamptz[])"
    _in_batches(connections, query, list(stale), list(stale.values()))
    db.execute("select derive_chains(%b::bigint[], %b::timestamptz[])", [list(stale), list(stale.values())])

    sessions = {mark.session_id for mark in marks if mark.session_id is not None}
    related = db.execute(
        "select * from related_sessions(%b::bigint[], %b::text[], %b::text[])",
        [[row.context_key for row in sharing], list({m.agent_id for m in marks if m.agent_id}), list(sessions)],
    )
    sessions.update(row.session_id for row in related)
    _in_batches(connections, "select derive_contexts(%b::text[])", sorted(sessions))


def _widen(stale: _Stale, more: Iterable[tuple[int, datetime | None]]) -> None:
    for key, since in more:
        known = stale.get(key, since)
        stale[key] = known and since and min(known, since)


def _in_batches(connections: Sequence[Connection], query: LiteralString, *columns: Sequence[Any]) -> list[Any]:
    """Runs the query on each slice of its parameters, on all the connections at once."""

    def run(db: Connection, start: int) -> list[Any]:
        return db.execute(query, [column[start : start + _BATCH] for column in columns]).fetchall()

    with SideBySide(*connections) as each:
        batches = [each.read(run, start) for start in range(0, len(columns[0]), _BATCH)]
        return [row for batch in batches for row in batch.result()]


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
