"""`run`, `schedule` and `status`."""

import enum
import os
import signal
from datetime import timedelta
from typing import Annotated

import typer

from seatmeter.commands.options import OUTSTANDING
from sql.errors import Failure, Misuse

app = typer.Typer()


class StatusFormat(enum.StrEnum):
    table = "table"
    json = "json"


@app.command()
def run(context: typer.Context) -> None:
    """Sync, then write and mail whatever is due."""
    from seatmeter.opening import open_session

    # Ending as on Ctrl-C cancels the query under way and stops the private cluster.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    with open_session(context.obj) as session:
        from seatmeter import job

        status = job.run(session)
    raise typer.Exit(status)


@app.command()
def schedule(
    context: typer.Context,
    every: Annotated[float, typer.Option(metavar="MINUTES", help="The time between runs.")] = 15,
) -> None:
    """Stay up, and call `run` now and at intervals."""
    from seatmeter.home import Home
    from seatmeter.schedule import keep_running
    from seatmeter.settings_file import load_settings

    if not 0.01 <= every <= 1440:
        raise Misuse(f"--every: {every:g} is out of range. Give minutes, from 0.01 to 1440.")
    load_settings(Home.from_environment().settings_file)
    keep_running([*(["--now", context.obj] if context.obj else []), "run"], every)


@app.command()
def status(
    context: typer.Context,
    format: Annotated[StatusFormat, typer.Option(help="How to print the result.")] = StatusFormat.table,
    every_file: Annotated[bool, typer.Option("--all", help="List every damaged or unreadable file.")] = False,
    stale_after: Annotated[float, typer.Option(metavar="HOURS", help="How long a machine may go without a sync.")] = 72,
    alive: Annotated[bool, typer.Option("--alive", help="Check only that runs happen and do not fail.")] = False,
) -> None:
    """Show machines, runs, mail and what is due. Exits 3 if any needs attention."""
    from seatmeter.opening import open_session

    if not 0 < stale_after <= 100_000:
        raise Misuse(f"--stale-after: {stale_after:g} is out of range. Give hours, above 0 and up to 100000.")
    with open_session(context.obj) as session:
        from reports.export import to_json
        from reports.status import recent_runs, run_problems
        from seatmeter.health import status_of

        if alive:
            if problems := run_problems(recent_runs(session.db), session.now):
                raise Failure(problems[0])
            return
        found = status_of(session, timedelta(hours=stale_after))
        if format is StatusFormat.json:
            print(to_json(found, session.zone), end="")
        else:
            from reports.status_text import print_status

            print_status(found, session.zone, every_file)
    if found.problems:
        raise typer.Exit(OUTSTANDING)
