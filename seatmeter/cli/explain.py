"""`explain`."""

import typer

from seatmeter.cli.options import Format, FormatOption, WeekOption

app = typer.Typer()


@app.command()
def explain(context: typer.Context, week: WeekOption = None, format: FormatOption = Format.table) -> None:
    """Why a week's cost moved, and what to do about it."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.job.reporting import build, chosen_week
        from seatmeter.reports.weekly.terminal import print_explanation

        print_explanation(build(session, chosen_week(session, week), format != Format.json), format)
