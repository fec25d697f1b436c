"""`now`."""

import io
from contextlib import redirect_stdout

import typer

from seatmeter.cli.options import Format, FormatOption
from seatmeter.errors import OUTSTANDING
from seatmeter.etl.refresh import snapshot
from seatmeter.job.opening import open_installation
from seatmeter.job.sync.syncing import sync_machines
from seatmeter.reports.now.right_now import load_right_now, print_right_now

app = typer.Typer()


@app.command()
def now(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Sync, then show what is running, what it costs an hour, and where each account stands."""
    with open_installation(context.obj) as installation:
        # A line for each machine would push the answer off the screen. Errors are still printed.
        with redirect_stdout(io.StringIO()):
            all_reached = sync_machines(installation)

        # Imported after the sync, which forks workers and is better off without NumPy's threads.
        with snapshot(installation) as db:
            own_bar_usd = installation.settings.alerts.runaway_usd_per_hour
            state = load_right_now(db, installation.now, installation.zone, own_bar_usd)
    print_right_now(state, format, installation.zone)
    if not all_reached:
        raise typer.Exit(OUTSTANDING)
