"""`report`."""

from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import typer

from seatmeter.cli.options import OutOption, WeekOption
from seatmeter.delivery.configured import envelope_of
from seatmeter.delivery.sending import require_channels, send_now
from seatmeter.errors import OUTSTANDING
from seatmeter.job.opening import open_installation
from seatmeter.job.weekly import reporting
from seatmeter.job.weekly.issuing import report_folder
from seatmeter.reports.layout.printer import printer_process
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.weekly.output import write_report

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    week: WeekOption = None,
    out: OutOption = None,
    send: Annotated[bool, typer.Option("--send", help="Send it now by mail and chat, to test the settings.")] = False,
) -> None:
    """Write report.pdf, report.json and digest.eml for a week."""
    with printer_process() as printer, ThreadPoolExecutor(1) as aside, open_installation(context.obj) as installation:
        if send:
            require_channels(installation)
        period = reporting.chosen_week(installation, week)
        folder = out or report_folder(installation, period)
        figures = reporting.build(installation, period)
        # The database shuts down while the PDF is made.
        writing = aside.submit(write_report, figures, folder, envelope_of(installation.settings), printer=printer)
        is_sent = not send or send_now(installation, writing.result())
    say(writing.result().subject)
    print(f"Report: {folder / 'report.pdf'}")
    if not is_sent:
        raise typer.Exit(OUTSTANDING)
