"""`explain`."""

import typer

from seatmeter.cli.options import Format, FormatOption, WeekOption

app = typer.Typer()


@app.command()
def explain(context: typer.Context, week: WeekOption = None, format: FormatOption = Format.table) -> None:
    """Why a week's cost moved, and what to do about it."""
    from seatmeter.job.opening import open_installation

    with open_installation(context.obj) as installation:
        from seatmeter.job.weekly.reporting import build, chosen_week
        from seatmeter.reports.weekly.output import print_explanation

        print_explanation(build(installation, chosen_week(installation, week), format != Format.json), format)
