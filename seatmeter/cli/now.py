"""`now`."""

import typer

from seatmeter.cli.answering import open_for_answer
from seatmeter.cli.options import Format, FormatOption
from seatmeter.etl.refresh import snapshot
from seatmeter.reports.now.right_now import load_right_now, print_right_now

app = typer.Typer()


@app.command()
def now(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Sync, then show what is running, what it costs an hour, and where each account stands."""
    with open_for_answer(context, sync=True) as installation:
        with snapshot(installation) as db:
            own_bar_usd = installation.settings.alerts.runaway_usd_per_hour
            state = load_right_now(db, installation.now, installation.zone, own_bar_usd)
        print_right_now(state, format, installation.zone)
