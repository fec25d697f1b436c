"""The hub's side of pushing: moves what laptops have sent from the inbox into the evidence.

A login speaks only for its own machines. Whatever it says about a step that another machine holds changes nothing,
and if its rows cannot be derived, they are dropped and its machine is marked as failing.
"""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import psycopg
from psycopg import sql

from seatmeter.db.database import Connection, Lock, locked, one, sql_file
from seatmeter.etl.load.writer import EVIDENCE_LOOKUPS
from seatmeter.etl.machines.attempt import Attempt, LostSpan, end_future_spans, record_attempt
from seatmeter.etl.machines.known import rename, settle_first_syncs
from seatmeter.etl.rows.names import context_key
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.files import from_unix
from seatmeter.etl.transform.derive import derive

_TABLES = (*EVIDENCE_LOOKUPS, "pending", "transcript_file", "attempt", "private_folder", "claim", "failure")
# A status line's readings and an agent's sidecar lie in files of their own, which say nothing else of their context.
_MAY_COME_ALONE = ("meter_sighting", "agent_report")
_SENDERS = " union ".join(f"select pushed_by from inbox_{table}" for table in _TABLES) + " order by 1"
_FAILURES = {
    "name": "it may not push under the name {machine}. Run `seatmeter sync` there to see how to mend that.",
    "format": "its Seatmeter and the hub's have different database formats. Install the same release on both.",
    "settings": "its settings are wrong. Run `seatmeter sync` there to see the mistake.",
    "other": "its sync stopped with an error. Run `seatmeter sync` there to see it.",
}


def admit_pushes(db: Connection, conninfo: str, now: datetime) -> None:
    if not db.execute(_SENDERS.encode()).rowcount:
        return
    with locked(db, Lock.DERIVE):
        # The rules look up who holds a context in the derived table.
        derive(db, conninfo)
        for (login,) in db.execute(_SENDERS.encode()).fetchall():
            with db.transaction():
                _take(db, login)
                for claim in db.execute("select machine, renamed_from from sent_claim order by id").fetchall():
                    _grant_name(db, login, claim.machine, claim.renamed_from)
                try:
                    with db.transaction():
                        _admit(db, login, now)
                        derive(db, conninfo)
                        if db.execute(sql_file("inbox/forget_private_folders")).rowcount:
                            derive(db, conninfo)
                except (psycopg.Error, ValueError, msgspec.DecodeError) as error:
                    if _is_the_servers_fault(error):
                        raise
                    reason = f"the hub dropped what it sent ({type(error).__name__}). Upgrade it and sync it again."
                    _record_failure(db, login, reason, now)
        end_future_spans(db, now)
        settle_first_syncs(db)


def _record_failure(db: Connection, login: str, error: str, at: datetime) -> None:
    db.execute(sql_file("inbox/record_failure"), {"login": login, "error": error, "at": at})


def _is_the_servers_fault(error: Exception) -> bool:
    """Such as a lost connection or a full disk. Class 54 is a value too large for an index."""
    return isinstance(error, psycopg.OperationalError) and not (error.sqlstate or "").startswith("54")


def _take(db: Connection, login: str) -> None:
    """Moves the login's rows to temporary sent_ tables. One statement sees each of its commits whole or not at all."""
    create = "create temp table sent_{0} on commit drop as select * from inbox_{0} limit 0"
    db.execute("; ".join(map(create.format, _TABLES)).encode())
    move = (
        "taken_{0} as (delete from inbox_{0} where pushed_by = %(login)s returning *), "
        "kept_{0} as (insert into sent_{0} select * from taken_{0})"
    )
    db.execute(f"with {', '.join(map(move.format, _TABLES))} select".encode(), {"login": login})


def _grant_name(db: Connection, login: str, machine: str, renamed_from: str | None) -> None:
    if one(db, "select push_refusal(%s, %s, %s) as why", [login, machine, renamed_from]).why:
        return
    is_own = db.execute("select from machine where machine = %s and login = %s", [renamed_from, login]).rowcount
    if renamed_from and is_own and renamed_from != machine:
        rename(db, renamed_from, machine)
        for table in ("context_fact", "meter_sighting", "transcript_file", "attempt"):
            db.execute(f"update sent_{table} set machine = %s where machine = %s".encode(), [machine, renamed_from])
    db.execute(
        "insert into machine (machine, pushes, login) values (%s, true, %s) "
        "on conflict (machine) do update set login = excluded.login",
        [machine, login],
    )


def _admit(db: Connection, login: str, now: datetime) -> None:
    db.execute("select set_config('seatmeter.pusher', %s, true)", [login])
    db.execute(sql_file("inbox/keep_own_rows"))
    for table in ("context_fact", "meter_sighting", "transcript_file"):
        db.execute(f"delete from sent_{table} where runtime <> all(%s)".encode(), [[r.name for r in RUNTIMES]])
    _place_contexts(db, login)
    db.execute(sql_file("inbox/protect_other_machines"))
    db.execute(sql_file("inbox/mark_pending"))
    for table, lookup in EVIDENCE_LOOKUPS.items():
        key = sql.SQL(", ").join(map(sql.Identifier, lookup))
        db.execute(_template("add_new_rows").format(**_identifiers(db, table), key=key))
    db.execute(_template("store_positions").format(**_identifiers(db, "transcript_file")))
    for machine, text in db.execute("select machine, attempt::text from sent_attempt order by id").fetchall():
        record_attempt(db, machine, _believable(msgspec.json.decode(text, type=Attempt), now))
        db.execute("delete from failed_push where login = %s", [login])
    if failure := db.execute(sql_file("inbox/latest_failure")).fetchone():
        _record_failure(db, login, _FAILURES[failure.cause].format(machine=failure.machine), min(failure.at, now))


def _place_contexts(db: Connection, login: str) -> None:
    """Gives each row its context's key. A session that another machine holds goes on as SESSION@LOGIN."""
    db.execute(sql_file("inbox/create_placed"))
    contexts = db.execute(sql_file("inbox/sent_contexts")).fetchall()
    with db.cursor().copy(
        "copy placed (sent_key, context_key, session_id, agent_id, machine, is_copy) from stdin"
    ) as copy:
        for sent in contexts:
            session = f"{sent.session_id}@{login}" if sent.is_copy else sent.session_id
            key = context_key(session, sent.agent_id)
            copy.write_row((sent.sent_key, key, session, sent.agent_id, sent.machine, sent.is_copy))
    place_rows = _template("place_rows")
    for table in (*EVIDENCE_LOOKUPS, "pending"):
        db.execute(place_rows.format(sent=sql.Identifier(f"sent_{table}"), may_come_alone=table in _MAY_COME_ALONE))


def _template(name: str) -> sql.SQL:
    return sql.SQL(sql_file(f"inbox/{name}").decode())


def _identifiers(db: Connection, table: str) -> dict[str, sql.Composable]:
    """What a template needs to move rows from a sent_ table into the table of that name."""
    described = db.execute(sql.SQL("select * from {} limit 0").format(sql.Identifier(f"sent_{table}"))).description
    columns: Sequence[str] = [column.name for column in described or () if column.name not in ("id", "pushed_by")]
    return {
        "table": sql.Identifier(table),
        "sent": sql.Identifier(f"sent_{table}"),
        "columns": sql.SQL(", ").join(map(sql.Identifier, columns)),
        "excluded": sql.SQL(", ").join(sql.Identifier("excluded", column) for column in columns),
    }


def _believable(attempt: Attempt, now: datetime) -> Attempt:
    """Whatever a laptop's clock says, it cannot have seen beyond the hub's now."""

    def clamped(moment: datetime) -> datetime:
        return min(max(moment, from_unix(0)), now)

    attempt.at = clamped(attempt.at)
    attempt.unreadable_from = attempt.unreadable_from and clamped(attempt.unreadable_from)
    attempt.unreadable_to = attempt.unreadable_to and clamped(attempt.unreadable_to)
    attempt.unread_from = attempt.unread_from and clamped(attempt.unread_from)
    attempt.unread_to = attempt.unread_to and clamped(attempt.unread_to)
    attempt.lost = [LostSpan(s.folder, clamped(s.starts_at), s.ends_at) for s in attempt.lost if s.ends_at <= now]
    return attempt
