"""The hub's side of pushing: moves what laptops have sent from the inbox into the evidence.

A login speaks only for its own machines. Whatever it says about a step that another machine holds changes nothing,
and if its rows cannot be derived, they are dropped and its machine is marked as failing.
"""

import json
from datetime import datetime

import msgspec
import psycopg
from psycopg import sql

from seatmeter.db.database import Connection, Lock, locked, one, sql_file
from seatmeter.etl.load.forgetting import forget_folders
from seatmeter.etl.load.privacy import BUILT_IN_AGENTS
from seatmeter.etl.machines.attempt import Attempt, LostSpan, end_future_spans, record_attempt
from seatmeter.etl.machines.known import rename, settle_first_syncs
from seatmeter.etl.push import sent
from seatmeter.etl.rows.columns import columns_of
from seatmeter.etl.rows.names import context_key
from seatmeter.etl.rows.tables import EVIDENCE, Sighting
from seatmeter.etl.rows.without_names import empty_value
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.files import from_unix
from seatmeter.etl.transform.derive import derive

_FAILURES = {
    "name": "it may not push under the name {machine}. Run `seatmeter sync` there to see how to mend that.",
    "format": "its Seatmeter and the hub's have different database formats. Install the same release on both.",
    "settings": "its settings are wrong. Run `seatmeter sync` there to see the mistake.",
    "other": "its sync stopped with an error. Run `seatmeter sync` there to see it.",
}


def admit_pushes(db: Connection, conninfo: str, now: datetime) -> None:
    with locked(db, Lock.DERIVE):
        # The rules look up who holds a context in the derived table.
        derive(db, conninfo)
        for (login,) in db.execute("select login from waiting_sender order by login").fetchall():
            with db.transaction():
                sent.take(db, login)
                for claim in db.execute("select machine, renamed_from from sent_claim order by id").fetchall():
                    _grant_name(db, login, claim.machine, claim.renamed_from)
                try:
                    with db.transaction():
                        _admit(db, login, now)
                        derive(db, conninfo)
                        for machine, folders in db.execute(sql_file("inbox/folders_to_forget")).fetchall():
                            forget_folders(db, machine, folders, BUILT_IN_AGENTS)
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


def _grant_name(db: Connection, login: str, machine: str, renamed_from: str | None) -> None:
    if one(db, "select push_refusal(%s, %s, %s) as why", [login, machine, renamed_from]).why:
        return
    is_own = db.execute("select from machine where machine = %s and login = %s", [renamed_from, login]).rowcount
    if renamed_from and is_own and renamed_from != machine:
        rename(db, renamed_from, machine)
        sent.rename_machine(db, renamed_from, machine)
    db.execute(
        "insert into machine (machine, pushes, login) values (%s, true, %s) "
        "on conflict (machine) do update set login = excluded.login",
        [machine, login],
    )


def _admit(db: Connection, login: str, now: datetime) -> None:
    db.execute("select set_config('seatmeter.pusher', %s, true)", [login])
    db.execute(sql_file("inbox/create_own"))
    sent.keep_own_rows(db, [runtime.name for runtime in RUNTIMES])
    _place_contexts(db, login)
    no_names = {c.name: empty_value(c) for c in columns_of(Sighting) if c.type is str and c.may_hold_a_name}
    db.execute(sql.SQL(sql_file("inbox/protect_other_machines").decode()).format(no_names=json.dumps(no_names)))
    db.execute(sql_file("inbox/mark_pending"))
    sent.store(db)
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
        for context in contexts:
            session = f"{context.session_id}@{login}" if context.is_copy else context.session_id
            key = context_key(session, context.agent_id)
            copy.write_row((context.sent_key, key, session, context.agent_id, context.machine, context.is_copy))
    place_rows = sql.SQL(sql_file("inbox/place_rows").decode())
    for table, may_come_alone in [*((table.name, table.may_come_alone) for table in EVIDENCE), ("pending", False)]:
        db.execute(place_rows.format(sent=sql.Identifier(f"sent_{table}"), may_come_alone=may_come_alone))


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
