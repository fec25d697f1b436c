"""Drives Seatmeter as a user does, through its command line, on a database of the test's own."""

import io
import json
import os
import sys
import uuid
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.cli import main as cli
from seatmeter.db.database import connect
from seatmeter.db.upgrade.schema import prepare

SHARED = Path(__file__).parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is absent")

COMMAND = [sys.executable, "-m", "seatmeter"]


class Server:
    """Makes databases, as copies of one that is migrated already."""

    def __init__(self, conninfo):
        self.conninfo = conninfo
        self.admin = connect(conninfo)
        self.finished = None
        # The tests that crash a server have one of their own.
        self.admin.execute("alter system set fsync = off")
        self.admin.execute("select pg_reload_conf()")
        self.admin.execute("create database migrated")
        with connect(make_conninfo(conninfo, dbname="migrated")) as db:
            prepare(db)

    def create(self, template="migrated"):
        name = f"test_{uuid.uuid4().hex}"
        self.admin.execute(f"create database {name} template {template} strategy file_copy")
        return name

    def drop(self, name):
        """Each is dropped one turn late. Postgres naps for a tenth of a second if a session is still ending."""
        if self.finished:
            self.admin.execute(f"drop database {self.finished} with (force)")
        self.finished = name


class Result(NamedTuple):
    status: int
    out: str
    err: str


class Team:
    """`claude` is the default machine's config folder. With `template0` the database starts empty."""

    def __init__(self, server, folder, template="migrated"):
        self.server = server
        self.folder = folder
        self.home = folder / "home"
        self.claude = folder / "claude"
        self.codex = folder / "codex"
        self.database = server.create(template)
        self.conninfo = make_conninfo(server.conninfo, dbname=self.database)
        self.db = connect(self.conninfo)
        self.env = {
            "HOME": str(folder / "user"),
            "CLAUDE_CONFIG_DIR": str(self.claude),
            "CODEX_HOME": str(self.codex),
            "SEATMETER_HOME": str(self.home),
            "SEATMETER_DATABASE_URL": self.conninfo,
        }
        (self.claude / "projects").mkdir(parents=True, exist_ok=True)
        self.home.mkdir(exist_ok=True)
        (self.home / "machine-name").write_text("studio")
        self.settings("")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.db.close()
        self.server.drop(self.database)

    def settings(self, text="", timezone="UTC", machines=None):
        """Writes seatmeter.toml. `machines` maps names to folders."""
        tables = "".join(f'[machines."{name}"]\npath = "{path}"\n' for name, path in (machines or {}).items())
        (self.home / "seatmeter.toml").write_text(f'timezone = "{timezone}"\n{text}\n{tables}', "utf-8")

    def write(self, name, *records, folder=None):
        """Appends records, or raw bytes, to a transcript."""
        path = (folder or self.claude) / "projects" / "-work" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") as file:
            for record in records:
                file.write(record if isinstance(record, bytes) else json.dumps(record).encode() + b"\n")
        return path

    def run(self, *arguments, now=None, status=0):
        """Runs a command in this process and checks its exit status, unless that is None."""
        out, err = io.StringIO(), io.StringIO()
        environment = mock.patch.dict(os.environ, self.env)
        with environment, redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as exit:
            cli.run([*(["--now", str(now)] if now else []), *map(str, arguments)])
        result = Result(exit.value.code or 0, out.getvalue(), err.getvalue())
        assert status in (None, result.status), result
        return result

    def json(self, *arguments, now=None):
        return json.loads(self.run(*arguments, "--format", "json", now=now).out)

    def sql(self, query, *parameters):
        return self.db.execute(query, parameters or None).fetchall()

    def do_without(self, *functions):
        """Makes SQL functions return no rows, for tests that never read them. Planning them is half of a report."""
        query = """select proname, pg_get_function_arguments(oid), pg_get_function_result(oid)
            from pg_proc where oid = any(%s::regproc[])"""
        for name, parameters, result in self.sql(query, list(functions)):
            body = "language plpgsql stable as 'begin end'"
            self.db.execute(f"create or replace function {name}({parameters}) returns {result} {body}")
