"""`explain`."""

import typer

from seatmeter.cli.options import WeekOption

app = typer.Typer()


@app.command()
def explain(context: typer.Context, week: WeekOption = None) -> None:
    """Why a week's cost moved, and what to do about it."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.job.reporting import chosen_week
        from seatmeter.reports.weekly.figures import weekly_report
        from seatmeter.reports.weekly.sentences import Story
        from seatmeter.reports.weekly.terminal import print_story

        period = chosen_week(session, week)
        with session.snapshot() as db:
            print_story(Story(weekly_report(db, period, session.now, session.zone)))
