"""Runs psql, or another of Postgres's own programs, against the database."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from psycopg import sql
from psycopg.conninfo import make_conninfo

from seatmeter.db.address import parse_address
from seatmeter.db.cluster.programs import program
from seatmeter.db.database import connect, is_pooled
from seatmeter.errors import Misuse

# libpq has no environment variable for these.
_OTHER_SECRETS = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")


def open_psql(conninfo: str, arguments: Sequence[str], **settings: str) -> int:
    """Runs the user's psql in a session with our schema and these settings, and returns its exit status."""
    settings["search_path"] = "seatmeter,public"
    with connect(conninfo) as db:
        is_direct = not is_pooled(db)
    if is_direct:
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        return run_program("psql", conninfo, arguments, {"PGOPTIONS": options}).returncode
    # PgBouncer refuses PGOPTIONS. A start-up file does the same, except that `psql -X` skips it.
    own_file = Path(os.environ.get("PSQLRC") or "~/.psqlrc").expanduser()
    with tempfile.NamedTemporaryFile() as file:
        for name, value in settings.items():
            file.write(sql.SQL("select set_config({}, {}, false) \\gset\n").format(name, value).as_bytes())
        file.write(own_file.read_bytes() if own_file.is_file() else b"")
        file.flush()
        return run_program("psql", conninfo, arguments, {"PSQLRC": file.name}).returncode


def run_program(
    name: str,
    conninfo: str,
    arguments: Sequence[str],
    variables: Mapping[str, str] = {},
    major: int | None = None,
    **streams: Any,
) -> subprocess.CompletedProcess[Any]:
    # Ctrl-C is for the program: in psql it only cancels a query.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with start_program(name, conninfo, arguments, variables, major, **streams) as process:
            output, errors = process.communicate()
        return subprocess.CompletedProcess(process.args, process.returncode, output, errors)
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def start_program(
    name: str,
    conninfo: str,
    arguments: Sequence[str],
    variables: Mapping[str, str] = {},
    major: int | None = None,
    **streams: Any,
) -> Iterator[subprocess.Popen[Any]]:
    """Other users can read a command line, so credentials go in the environment or in a file of our own."""
    parts = parse_address(conninfo)
    environment = os.environ | {"PGOPTIONS": "", **variables}
    has_service = "service" in parts or "PGSERVICE" in environment
    if password := parts.pop("password", None):
        environment["PGPASSWORD"] = password
    # A service's own login would overrule the variable.
    if not has_service and (user := parts.pop("user", None)):
        environment["PGUSER"] = user
    secrets = {key: parts.pop(key) for key in _OTHER_SECRETS if key in parts}
    if secrets and has_service:
        raise Misuse(f"SEATMETER_DATABASE_URL: move {', '.join(secrets)} into the service's file.")
    with ExitStack() as stack:
        if secrets:
            file = stack.enter_context(tempfile.NamedTemporaryFile("w", encoding="utf-8"))
            print("[secrets]", *map("=".join, secrets.items()), sep="\n", file=file, flush=True)
            environment |= {"PGSERVICEFILE": file.name, "PGSERVICE": "secrets"}
        command = [str(program(name, major)), "--dbname", make_conninfo("", **parts), *arguments]
        yield stack.enter_context(subprocess.Popen(command, env=environment, **streams))
