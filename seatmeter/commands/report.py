"""`report`."""

from typing import Annotated

import typer

from seatmeter.commands.options import OUTSTANDING, OutOption, WeekOption

app = typer.Typer()


@app.command()
def report(
    context: typer.Context,
    week: WeekOption = None,
    out: OutOption = None,
    send: Annotated[bool, typer.Option("--send", help="Mail it now, as a test of the settings.")] = False,
) -> None:
    """Write report.pdf, report.json and digest.eml for a week."""
    from seatmeter.opening import open_session

    with open_session(context.obj) as session:
        from reports.files import write_report
        from reports.terminal import say
        from seatmeter import reporting
        from seatmeter.mailing import check_mail_settings, send_now

        if send:
            check_mail_settings(session)
        period = reporting.chosen_week(session, week)
        folder = out or session.home.reports / str(period.start.astimezone(session.zone).date())
        digest = write_report(reporting.build(session, period), folder, reporting.envelope(session))
        say(digest.subject)
        print(f"Report: {folder / 'report.pdf'}")
        if send and not send_now(session, digest):
            raise typer.Exit(OUTSTANDING)
