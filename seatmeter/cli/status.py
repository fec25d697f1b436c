"""`status`."""

import enum
from datetime import timedelta
from typing import Annotated

import typer

from seatmeter.errors import OUTSTANDING, Failure, Misuse
from seatmeter.job.opening import open_installation
from seatmeter.job.run_log import recent_runs
from seatmeter.job.status.figures import read_status
from seatmeter.job.status.problems import run_problems
from seatmeter.job.status.terminal import print_status
from seatmeter.reports.layout.formats import print_as

app = typer.Typer()


class StatusFormat(enum.StrEnum):
    table = "table"
    json = "json"


@app.command()
def status(
    context: typer.Context,
    format: Annotated[StatusFormat, typer.Option(help="How to print the result.")] = StatusFormat.table,
    every_file: Annotated[bool, typer.Option("--all", help="List every damaged or unreadable file.")] = False,
    stale_after: Annotated[
        float | None, typer.Option(metavar="HOURS", help="How long any machine, a laptop too, may go without a sync.")
    ] = None,
    alive: Annotated[bool, typer.Option("--alive", help="Check only that runs happen, end and do not fail.")] = False,
) -> None:
    """Show machines, runs, messages, backups and what is due. Exits 3 if any needs attention."""
    if stale_after is not None and not 0 < stale_after <= 100_000:
        raise Misuse(f"--stale-after: {stale_after:g} is out of range. Give hours, above 0 and up to 100000.")
    with open_installation(context.obj) as installation:
        if alive:
            if problem := next(run_problems(recent_runs(installation.db), installation.now), None):
                raise Failure(problem)
            return

        zone = installation.zone
        found = read_status(installation, timedelta(hours=stale_after) if stale_after else None)
        print_as(
            format, zone, terminal=lambda: print_status(found, zone, every_file), columns=[], rows=[], document=found
        )
    if found.problems:
        raise typer.Exit(OUTSTANDING)
