"""`explain`."""

import typer

from seatmeter.cli.answering import open_for_answer
from seatmeter.cli.options import Format, FormatOption, SeatsOption, SyncOption, WeekOption
from seatmeter.job.weekly.reporting import build, chosen_week
from seatmeter.reports.weekly.output import print_explanation

app = typer.Typer()


@app.command()
def explain(
    context: typer.Context,
    week: WeekOption = None,
    seat: SeatsOption = None,
    sync: SyncOption = False,
    format: FormatOption = Format.table,
) -> None:
    """Why a week's cost moved, and what to do about it."""
    with open_for_answer(context, sync) as installation:
        print_explanation(
            build(installation, chosen_week(installation, week), format != Format.json, seat or ()), format
        )
