"""Runs one of Postgres's own programs against the database."""

import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from psycopg.conninfo import make_conninfo

from seatmeter.db.address import parse_address
from seatmeter.db.cluster.programs import program
from seatmeter.errors import Misuse

# libpq has no environment variable for these.
_OTHER_SECRETS = ("sslpassword", "oauth_client_secret", "scram_client_key", "scram_server_key")


def run_client(
    name: str,
    conninfo: str,
    arguments: Sequence[str],
    options: str = "",
    major: int | None = None,
    **streams: Any,
) -> subprocess.CompletedProcess[Any]:
    # Ctrl-C is for the program: in psql it only cancels a query.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        with start_client(name, conninfo, arguments, options, major, **streams) as client:
            output, errors = client.communicate()
        return subprocess.CompletedProcess(client.args, client.returncode, output, errors)
    finally:
        signal.signal(signal.SIGINT, previous)


@contextmanager
def start_client(
    name: str,
    conninfo: str,
    arguments: Sequence[str],
    options: str = "",
    major: int | None = None,
    **streams: Any,
) -> Iterator[subprocess.Popen[Any]]:
    """Other users can read a command line, so credentials go in the environment or in a file of our own."""
    parts = parse_address(conninfo)
    environment = os.environ | {"PGOPTIONS": options}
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
