"""`change` and `compare`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, OutOption, SeatOption
from seatmeter.delivery.sending import require_channels, send_now
from seatmeter.errors import OUTSTANDING, Misuse
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.reports.compare.figures import BeforeAfter, before_after
from seatmeter.reports.compare.log import Change, add_change, all_changes, find_change, remove_change
from seatmeter.reports.compare.log_output import print_added, print_log
from seatmeter.reports.compare.noticed.lookup import find_noticed
from seatmeter.reports.compare.output import PDF_NAME, compare_letter, compare_pdf, print_before_after
from seatmeter.reports.compare.windows import around, of_ranges
from seatmeter.reports.layout.export import write_files
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.periods import Period, shift

app = typer.Typer()
change_app = typer.Typer(help="The team's log of what it changed.", no_args_is_help=True)
app.add_typer(change_app, name="change")


@change_app.command()
def add(
    context: typer.Context,
    text: Annotated[str, typer.Argument(metavar="TEXT", show_default=False)],
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it took effect. Default: now.")] = None,
    seat: Annotated[str | None, typer.Option("--seat", metavar="SEAT", help="The one seat that it touches.")] = None,
) -> None:
    """Log a change to how the agents work."""
    if seat is not None and not (seat.strip() and seat.isprintable()):
        raise Misuse(f"--seat: {seat!r} is not a seat's name. `seatmeter seats` lists them.")
    with open_installation(context.obj) as installation:
        moment = installation.now.replace(microsecond=0) if at is None else installation.time(at, "--at")
        refresh(installation)
        print_added(
            installation.db, add_change(installation.db, text, moment, seat, installation.now), installation.zone
        )


@change_app.command("list")
def list_changes(
    context: typer.Context,
    since: Annotated[
        str | None, typer.Option(metavar="TIME", help="Where to start noticing. Default: four weeks ago.")
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Show the logged changes, and those that Seatmeter noticed."""
    with open_installation(context.obj) as installation, snapshot(installation) as db:
        now, zone = installation.now, installation.zone
        start = shift(now, -28, zone) if since is None else installation.time(since, "--since")
        print_log(db, Period(start, now), format, zone)


@change_app.command()
def remove(context: typer.Context, id: Annotated[int, typer.Argument(metavar="ID", show_default=False)]) -> None:
    """Take a change out of the log."""
    with open_installation(context.obj) as installation:
        say(f"Removed change {id}: {remove_change(installation.db, id).text}")


@app.command()
def compare(
    context: typer.Context,
    change_id: Annotated[
        str | None, typer.Option("--change", metavar="ID", help="One of `change list`. Default: the latest logged.")
    ] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="A moment, in place of a change.")] = None,
    days: Annotated[
        int | None, typer.Option(min=1, max=366, metavar="N", help="Days on each side. Default: 7.")
    ] = None,
    before: Annotated[
        str | None, typer.Option(metavar="TIME..TIME", help="The earlier of two ranges of your own.")
    ] = None,
    after: Annotated[str | None, typer.Option(metavar="TIME..TIME", help="The later of the two.")] = None,
    seat: SeatOption = None,
    details: Annotated[bool, typer.Option("--details", help="Also show each seat and kind of step.")] = False,
    format: FormatOption = Format.table,
    out: OutOption = None,
    send: Annotated[bool, typer.Option("--send", help="Send it by mail, with the PDF, and by chat.")] = False,
) -> None:
    """Before against after, with a verdict."""
    has_ranges = before is not None or after is not None
    if (change_id is not None) + (at is not None) + has_ranges > 1:
        raise Misuse("compare: give only one of --change, --at, and --before with --after.")
    if has_ranges and (before is None or after is None or days):
        raise Misuse("compare: --before and --after go together, and without --days.")
    with open_installation(context.obj) as installation:
        if send:
            require_channels(installation)
        with snapshot(installation) as db:
            change = None
            if before is not None and after is not None:
                windows = of_ranges(
                    _range(installation, before, "--before"), _range(installation, after, "--after"), installation.now
                )
            elif at is not None:
                windows = around(installation.time(at, "--at"), days or 7, installation.now, installation.zone)
            else:
                change = _change(installation, change_id)
                windows = around(change.at, days or 7, installation.now, installation.zone)
            figures = before_after(db, windows, change, seat, installation.now, installation.zone)
        print_before_after(figures, format, details, installation.zone)
        if out or send:
            with redirect_stdout(sys.stdout if format == Format.table else sys.stderr):
                _deliver(installation, figures, out, send)


def _deliver(installation: Installation, figures: BeforeAfter, out: Path | None, send: bool) -> None:
    pdf = compare_pdf(figures, installation.zone)
    if out:
        write_files(out, {PDF_NAME: pdf})
        print(f"Wrote {out / PDF_NAME}")
    if send and not send_now(installation, compare_letter(figures, pdf, installation.zone)):
        raise typer.Exit(OUTSTANDING)


def _change(installation: Installation, id: str | None) -> Change:
    if id is not None and id.isdecimal():
        return find_change(installation.db, int(id), "--change")
    if id is not None:
        return find_noticed(installation.db, id, installation.now, installation.zone)
    if made := [change for change in all_changes(installation.db) if change.at <= installation.now]:
        return made[-1]
    raise Misuse("compare: the log holds no change yet. Give --at TIME, or run `seatmeter change add` first.")


def _range(installation: Installation, text: str, option: str) -> Period:
    ends = text.split("..")
    if len(ends) != 2:
        raise Misuse(f"{option}: {text!r} is not a range. Write 2026-12-07..2026-12-14.")
    period = Period(*(installation.time(end, option) for end in ends))
    if period.end <= period.start:
        raise Misuse(f"{option}: its end must be later than its start, since a range excludes its end.")
    return period
