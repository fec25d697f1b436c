"""`explain`."""

import typer

from seatmeter.cli.options import Format, FormatOption, WeekOption
from seatmeter.job.opening import open_installation
from seatmeter.job.weekly.reporting import build, chosen_week
from seatmeter.reports.weekly.output import print_explanation

app = typer.Typer()


@app.command()
def explain(context: typer.Context, week: WeekOption = None, format: FormatOption = Format.table) -> None:
    """Why a week's cost moved, and what to do about it."""
    with open_installation(context.obj) as installation:
        print_explanation(build(installation, chosen_week(installation, week), format != Format.json), format)
