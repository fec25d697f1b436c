"""`run` and `schedule`."""

import os
import signal
import sys
from functools import partial
from typing import Annotated, NoReturn

import typer

from seatmeter.errors import Misuse
from seatmeter.job import run as job
from seatmeter.job.failure_notice import send_failure_notice
from seatmeter.job.sync.push_failures import open_for_sync
from seatmeter.settings.file import load_settings
from seatmeter.settings.home import Home

app = typer.Typer()


@app.command()
def run(context: typer.Context) -> None:
    """Sync, then write, send and back up whatever is due."""
    stops = _stop_on_signals(context)
    home = Home.from_environment()
    try:
        with open_for_sync(context.obj, home, repair=True) as session:
            status = job.run(session)
    except Exception as error:
        # A signal in the middle of a query can come out as any error.
        if stops:
            raise KeyboardInterrupt from None
        # At a terminal the user reads the error, and the team need not hear of it.
        if not sys.stderr.isatty():
            send_failure_notice(home, error, context.obj)
        raise
    raise typer.Exit(status)


@app.command()
def schedule(
    context: typer.Context,
    every: Annotated[float, typer.Option(metavar="MINUTES", help="The time between runs.")] = 15,
) -> None:
    """Stay up, and call `run` now and at intervals."""
    # Only this command needs APScheduler, and `run` shares its module.
    from seatmeter.job.schedule import keep_running

    if not 0.01 <= every <= 1440:
        raise Misuse(f"--every: {every:g} is out of range. Give minutes, from 0.01 to 1440.")
    load_settings(Home.from_environment().settings_file)
    keep_running([*(["--now", context.obj] if context.obj else []), "run"], every)


def _stop_on_signals(context: typer.Context) -> list[int]:
    """SIGTERM ends a run as Ctrl-C does, which cancels its query and stops the private cluster.

    The list fills with the signals that have come.
    """
    received: list[int] = []

    def stop(number: int, _: object) -> NoReturn:
        received.append(number)
        raise KeyboardInterrupt

    for number in (signal.SIGTERM, signal.SIGINT):
        context.call_on_close(partial(signal.signal, number, signal.signal(number, stop)))
    os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    return received
