"""Replaces the seatmeter schema's contents with a backup's, in one transaction."""

import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

from psycopg import sql

from seatmeter.db.backups.backup import back_up, first_error, format_of, require_hub, script_command, server_major
from seatmeter.db.database import Connection, Lock, connect, locked, sql_file
from seatmeter.db.psql import start_program
from seatmeter.db.upgrade.schema import formats, holds_data, prepare, table_names
from seatmeter.errors import Failure

_LOCK_TIMEOUT = "2min"


def restore(conninfo: str, file: Path, safety_copy: Path | None) -> Path | None:
    """Data in the database is replaced only if it can go to `safety_copy`, which is then returned."""
    with connect(conninfo) as db, ExitStack() as locks:
        require_hub(db)
        major = server_major(db)
        if (stored_format := format_of(file, major)) not in formats():
            raise Failure(f"{file} has format {stored_format}, from a newer Seatmeter. Upgrade Seatmeter first.")
        _hold_off_writers(db, locks)
        has_data = holds_data(db)
        if has_data and not safety_copy:
            raise Failure("The database holds data already. Add --replace to replace it. A copy of it is kept.")
        _check_outside_views(db)
        if has_data and safety_copy:
            safety_copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            back_up(conninfo, safety_copy)
        if error := _load(conninfo, major, file):
            if has_data and safety_copy:
                safety_copy.unlink()
            if "lock timeout" in error:
                error = (
                    "another session keeps its tables in use. End that session and try again. The hub ends a "
                    "laptop's by itself after `grant pg_signal_backend to HUB_ROLE`"
                )
            raise Failure(f"{file} was not restored, and the database is as it was: {error}.")
        prepare(db)
        # A run that takes a backup is in it as unfinished, which `status` would take for a killed one.
        db.execute("update run set exit_status = 0, note = 'backed up' where exit_status is null")
        # The private cluster is never up for long enough for autovacuum to gather the planner's statistics.
        db.execute(sql.SQL("analyze {}").format(sql.SQL(", ").join(map(sql.Identifier, table_names(db)))))
    return safety_copy if has_data else None


def _hold_off_writers(db: Connection, locks: ExitStack) -> None:
    """Lets the hub's own work finish first. A laptop's locks are ignored, so its sync checks for a restore itself."""
    locks.enter_context(locked(db, Lock.RUN))
    if "machine" in table_names(db):
        for row in db.execute("select machine from machine order by machine").fetchall():
            locks.enter_context(locked(db, Lock.MACHINE, row.machine))
    locks.enter_context(locked(db, Lock.SCHEMA))
    locks.enter_context(locked(db, Lock.DERIVE))


def _check_outside_views(db: Connection) -> None:
    if views := db.execute(sql_file("restore/outside_views")).fetchall():
        raise Failure(
            f"A restore would drop your own views: {', '.join(view.identity for view in views)}. "
            "Save their definitions and drop them, then restore, and create them again."
        )


def _load(conninfo: str, major: int, file: Path) -> str | None:
    """Returns what went wrong. `psql --single-transaction` would commit a script that broke off."""
    to_script = [*script_command(file, major), "--no-owner", "--no-privileges"]
    arguments = ["--no-psqlrc", "--no-password", "--set=ON_ERROR_STOP=1"]
    with tempfile.TemporaryFile() as errors:
        with start_program(
            "psql",
            conninfo,
            arguments,
            major=major,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        ) as psql:
            assert psql.stdin
            finished = False
            with suppress(BrokenPipeError):
                psql.stdin.write(b"set client_min_messages = error;\n")
                psql.stdin.write(f"begin; set lock_timeout = '{_LOCK_TIMEOUT}';\n".encode())
                psql.stdin.write(sql_file("restore/empty_schema"))
                if subprocess.run(to_script, stdout=psql.stdin, stderr=errors).returncode == 0:
                    psql.stdin.write(sql_file("restore/finish"))
                    finished = True
        errors.seek(0)
        return None if finished and psql.returncode == 0 else first_error(errors.read())
