"""`run` and `schedule`."""

import os
import signal
import sys
from typing import Annotated

import typer

from seatmeter.errors import Misuse

app = typer.Typer()


@app.command()
def run(context: typer.Context) -> None:
    """Sync, then write, send and back up whatever is due."""
    from seatmeter.job.opening import open_session
    from seatmeter.settings.home import Home

    # Ending as on Ctrl-C cancels the query under way and stops the private cluster.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    context.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    home = Home.from_environment()
    try:
        with open_session(context.obj, home, repair=True) as session:
            from seatmeter.job import run as job

            status = job.run(session)
    except Exception as error:
        # At a terminal the user reads the error, and the team need not hear of it.
        if not sys.stderr.isatty():
            from seatmeter.job.failure_notice import send_failure_notice

            send_failure_notice(home, error, context.obj)
        raise
    raise typer.Exit(status)


@app.command()
def schedule(
    context: typer.Context,
    every: Annotated[float, typer.Option(metavar="MINUTES", help="The time between runs.")] = 15,
) -> None:
    """Stay up, and call `run` now and at intervals."""
    from seatmeter.job.schedule import keep_running
    from seatmeter.settings.file import load_settings
    from seatmeter.settings.home import Home

    if not 0.01 <= every <= 1440:
        raise Misuse(f"--every: {every:g} is out of range. Give minutes, from 0.01 to 1440.")
    load_settings(Home.from_environment().settings_file)
    keep_running([*(["--now", context.obj] if context.obj else []), "run"], every)
