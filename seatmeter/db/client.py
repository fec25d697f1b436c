"""Runs one of Postgres's own programs against the database."""

import os
import signal
import subprocess
from collections.abc import Sequence
from typing import Any

from psycopg.conninfo import conninfo_to_dict, make_conninfo

from seatmeter.db.cluster.programs import program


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


def start_client(
    name: str,
    conninfo: str,
    arguments: Sequence[str],
    options: str = "",
    major: int | None = None,
    **streams: Any,
) -> subprocess.Popen[Any]:
    parts = conninfo_to_dict(conninfo)
    environment = os.environ | {"PGOPTIONS": options}
    # Other users can read a command line, but not an environment.
    if password := parts.pop("password", None):
        environment["PGPASSWORD"] = str(password)
    command = [str(program(name, major)), "--dbname", make_conninfo("", **parts), *arguments]
    return subprocess.Popen(command, env=environment, **streams)
