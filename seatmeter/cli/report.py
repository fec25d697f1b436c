"""`report`."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

import typer

from seatmeter.cli.options import OutOption, SeatsOption, WeekOption
from seatmeter.delivery.configured import envelope_of
from seatmeter.delivery.pages import publish
from seatmeter.delivery.sending import require_channels, send_now
from seatmeter.errors import OUTSTANDING, Misuse
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.job.weekly import reporting
from seatmeter.job.weekly.issuing import report_folder
from seatmeter.reports.costs.owned import matches
from seatmeter.reports.layout.printer import printer_process
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.weekly.output import write_report

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    week: WeekOption = None,
    seat: SeatsOption = None,
    out: OutOption = None,
    send: Annotated[bool, typer.Option("--send", help="Send it now by mail and chat, to test the settings.")] = False,
) -> None:
    """Write a week's report as PDF, page, JSON and mail."""
    with printer_process() as printer, ThreadPoolExecutor(1) as aside, open_installation(context.obj) as installation:
        if send:
            require_channels(installation)
        period = reporting.chosen_week(installation, week)
        folder = out or report_folder(installation, period, " ".join(seat or ()))
        figures = reporting.build(installation, period, seats=seat or ())
        people = _people_with(installation, figures.only_seats) if send and figures.only_seats else []
        link_to = partial(publish, installation.settings.pages if send else None, installation.home)
        # The database shuts down while the PDF is made.
        writing = aside.submit(
            write_report, figures, folder, envelope_of(installation.settings), printer=printer, link_to=link_to
        )
        is_sent = not send or send_now(installation, writing.result(), people)
    say(writing.result().subject)
    print(f"Report: {folder / 'report.pdf'}")
    if not is_sent:
        raise typer.Exit(OUTSTANDING)


def _people_with(installation: Installation, seats: frozenset[str]) -> list[str]:
    patterns = reporting.patterns_of_people(installation)
    if people := [name for name in patterns if all(matches(seat, patterns[name]) for seat in seats)]:
        return people
    raise Misuse("--send: nobody under [people] has all of these seats. Add their person there, or leave out --send.")
