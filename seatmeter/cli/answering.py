"""Opens the installation for a command that answers a question, with a sync first if it asks for one."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from datetime import timedelta

import typer

from seatmeter.db.database import one, sql_file
from seatmeter.errors import OUTSTANDING
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.reports.layout.words import ago

_FRESH_FOR = timedelta(hours=1)


@contextmanager
def open_for_answer(context: typer.Context, sync: bool) -> Iterator[Installation]:
    """If a machine cannot be synced, the answer is still given, and the command then ends with OUTSTANDING."""
    all_reached = True
    with open_installation(context.obj) as installation:
        if sync:
            # The parsers would add a tenth to an answer that needs no sync.
            from seatmeter.job.sync.syncing import sync_machines

            # A line for each machine would get in the way of the answer. Errors are still printed.
            with redirect_stdout(io.StringIO()):
                all_reached = sync_machines(installation)
        yield installation
        if not sync:
            _say_if_stale(installation)
    if not all_reached:
        raise typer.Exit(OUTSTANDING)


def _say_if_stale(installation: Installation) -> None:
    last = one(installation.db, sql_file("machines/last_sync"))
    if last.at and installation.now - last.at > _FRESH_FOR:
        remedy = "" if last.is_pushed else " Add --sync for a fresh answer."
        sys.stdout.flush()
        print(f"The last sync was {ago(last.at, installation.now)}.{remedy}", file=sys.stderr)
