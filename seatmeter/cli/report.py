"""`report`."""

from typing import Annotated

import typer

from seatmeter.cli.options import OutOption, WeekOption
from seatmeter.errors import OUTSTANDING

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    week: WeekOption = None,
    out: OutOption = None,
    send: Annotated[bool, typer.Option("--send", help="Send it now by mail and chat, to test the settings.")] = False,
) -> None:
    """Write report.pdf, report.json and digest.eml for a week."""
    from seatmeter.job.opening import open_session
    from seatmeter.reports.layout.printer import printer_process

    with printer_process() as printer, open_session(context.obj) as session:
        from seatmeter.job import reporting
        from seatmeter.job.channels import envelope_of
        from seatmeter.job.sending import require_channels, send_now
        from seatmeter.reports.layout.terminal import say
        from seatmeter.reports.weekly.output import write_report

        if send:
            require_channels(session)
        period = reporting.chosen_week(session, week)
        folder = out or session.home.reports / str(period.start.astimezone(session.zone).date())
        digest = write_report(reporting.build(session, period), folder, envelope_of(session.settings), printer=printer)
        say(digest.subject)
        print(f"Report: {folder / 'report.pdf'}")
        if send and not send_now(session, digest):
            raise typer.Exit(OUTSTANDING)
