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
    from concurrent.futures import ThreadPoolExecutor

    from seatmeter.job.opening import open_session
    from seatmeter.reports.layout.printer import printer_process

    with printer_process() as printer, ThreadPoolExecutor(1) as aside, open_session(context.obj) as session:
        from seatmeter.job import reporting
        from seatmeter.job.channels import envelope_of
        from seatmeter.job.issuing import report_folder
        from seatmeter.job.sending import require_channels, send_now
        from seatmeter.reports.layout.terminal import say
        from seatmeter.reports.weekly.output import write_report

        if send:
            require_channels(session)
        period = reporting.chosen_week(session, week)
        folder = out or report_folder(session, period)
        figures = reporting.build(session, period)
        # The database shuts down while the PDF is made.
        writing = aside.submit(write_report, figures, folder, envelope_of(session.settings), printer=printer)
        is_sent = not send or send_now(session, writing.result())
    say(writing.result().subject)
    print(f"Report: {folder / 'report.pdf'}")
    if not is_sent:
        raise typer.Exit(OUTSTANDING)
