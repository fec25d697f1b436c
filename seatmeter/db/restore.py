"""Replaces the seatmeter schema's contents with a backup's, in one transaction."""

import re
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from psycopg import sql

from seatmeter.db.backup import complaint, require_hub, server_major
from seatmeter.db.client import start_client
from seatmeter.db.cluster.programs import program
from seatmeter.db.database import Connection, Lock, connect, locked
from seatmeter.db.migrate import migrations
from seatmeter.db.schema import prepare
from seatmeter.errors import Failure

# Any command fills these from the settings, so rows there are no sign of data.
_FROM_SETTINGS = {"alembic_version", "setting", "seat_rule", "action_kind", "model", "price", "machine"}
# Without that setting, views and grants are defined afresh.
_FINISH = b"delete from seatmeter.setting where name = 'definitions';\ncommit;\n"


def restore(conninfo: str, file: Path, *, replace: bool) -> None:
    with connect(conninfo) as db, ExitStack() as locks:
        require_hub(db)
        major = server_major(db)
        to_script = [
            str(program("pg_restore", major)),
            "--schema=seatmeter",
            "--file=-",
            str(file.absolute()),
        ]
        _check_format(file, to_script)
        _hold_off_writers(db, locks)
        if not replace and _holds_data(db):
            raise Failure("The database holds data already. Add --replace to discard it, after `seatmeter backup`.")
        _check_dependants(db)
        if error := _run(conninfo, major, [*to_script, "--no-owner", "--no-privileges"]):
            raise Failure(f"{file} was not restored, and the database is as it was: {error}.")
        prepare(db)
        # The private cluster is never up for long enough to do this by itself.
        db.execute(sql.SQL("analyze {}").format(sql.SQL(", ").join(map(sql.Identifier, _tables(db)))))


def _check_format(file: Path, to_script: list[str]) -> None:
    script = subprocess.run([*to_script, "--data-only", "--table=alembic_version"], capture_output=True)
    if script.returncode:
        raise Failure(f"{file} cannot be read: {complaint(script.stderr)}. Choose another backup.")
    revision = re.search(rb"FROM stdin;\n(\w+)\n", script.stdout)
    if not revision:
        raise Failure(f"{file} holds no Seatmeter data. Choose a file that `seatmeter backup` wrote.")
    if revision[1].decode() not in migrations():
        raise Failure(f"{file} has format {revision[1].decode()}, from a newer Seatmeter. Upgrade Seatmeter first.")


def _hold_off_writers(db: Connection, locks: ExitStack) -> None:
    """A sync that spanned the restore would move its place past lines that the backup lacks."""
    locks.enter_context(locked(db, Lock.RUN))
    if "machine" in _tables(db):
        for row in db.execute("select machine from machine order by machine").fetchall():
            locks.enter_context(locked(db, Lock.MACHINE, row.machine))
    locks.enter_context(locked(db, Lock.SCHEMA))
    locks.enter_context(locked(db, Lock.DERIVE))


def _tables(db: Connection) -> list[str]:
    return [row[0] for row in db.execute("select tablename from pg_tables where schemaname = 'seatmeter'")]


def _holds_data(db: Connection) -> bool:
    return any(
        db.execute(sql.SQL("select 1 from {} limit 1").format(sql.Identifier(table))).fetchone()
        for table in set(_tables(db)) - _FROM_SETTINGS
    )


def _check_dependants(db: Connection) -> None:
    views = db.execute(
        """select distinct theirs.identity
        from pg_depend as d
        join pg_rewrite as r on (d.classid, d.objid) = ('pg_rewrite'::regclass, r.oid)
        cross join pg_identify_object('pg_class'::regclass, r.ev_class, 0) as theirs
        cross join pg_identify_object(d.refclassid, d.refobjid, 0) as ours
        where ours.schema = 'seatmeter' and theirs.schema <> 'seatmeter'
        order by 1"""
    ).fetchall()
    if views:
        raise Failure(
            f"A restore would drop your own views: {', '.join(view.identity for view in views)}. "
            "Save their definitions and drop them, then restore, and create them again."
        )


def _run(conninfo: str, major: int, to_script: list[str]) -> str | None:
    """Returns what went wrong. `psql --single-transaction` would commit a script that broke off."""
    arguments = ["--no-psqlrc", "--no-password", "--set=ON_ERROR_STOP=1"]
    with tempfile.TemporaryFile() as errors:
        with start_client(
            "psql",
            conninfo,
            arguments,
            "-c client_min_messages=error",
            major,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        ) as psql:
            assert psql.stdin
            finished = False
            with suppress(BrokenPipeError):
                psql.stdin.write(b"begin;\n" + Path(__file__).with_name("empty_schema.sql").read_bytes())
                if subprocess.run(to_script, stdout=psql.stdin, stderr=errors).returncode == 0:
                    psql.stdin.write(_FINISH)
                    finished = True
        errors.seek(0)
        return None if finished and psql.returncode == 0 else complaint(errors.read())
