"""`meter`, `statusline` and `allowance`."""

from typing import Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, OutOption
from seatmeter.errors import Misuse
from seatmeter.etl.load.typed_readings import add_reading, parse_percent, remove_reading
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.etl.runtimes.claude_code.statusline import status_line
from seatmeter.job.opening import open_installation
from seatmeter.reports.allowance.account import read_accounts
from seatmeter.reports.allowance.audit import audits_at
from seatmeter.reports.allowance.output import print_audits, write_audits
from seatmeter.reports.allowance.typed_readings import account_for_reading, print_readings
from seatmeter.settings.file import load_settings, team_zone
from seatmeter.settings.home import Home
from seatmeter.settings.times import parse_time

app = typer.Typer()

AccountOption = Annotated[
    str | None, typer.Option("--account", metavar="NAME", help="The account, where there are several.")
]


# Unknown options are let in so that `meter -5` is refused as a percentage.
@app.command(context_settings={"ignore_unknown_options": True})
def meter(
    context: typer.Context,
    what: Annotated[str, typer.Argument(metavar="PERCENT|list|remove", show_default=False)],
    number: Annotated[str | None, typer.Argument(metavar="[ID]", show_default=False)] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it was read. Default: now.")] = None,
    account: AccountOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Record a reading of the weekly allowance meter, or list or remove readings."""
    if what == "remove" and number is None:
        raise Misuse("meter remove: give the reading's id. `seatmeter meter list` shows them.")
    if what != "remove" and number not in (None, "%"):
        raise Misuse(f"meter: {number!r} is one word too many. Write `seatmeter meter 25 --at TIME`.")
    with open_installation(context.obj) as installation:
        refresh(installation)
        db = installation.db
        if what == "list":
            return print_readings(db, account, format, installation.zone)
        if format != Format.table:
            raise Misuse("--format: it goes with `seatmeter meter list` only. Leave it out.")
        if what == "remove":
            return print(f"Removed reading {number}: {remove_reading(db, number or ''):g}%.")
        percent, chosen = parse_percent(what), account_for_reading(db, account, installation.now).name
        moment = installation.time(at, "--at") if at else installation.now
        if moment > installation.now:
            raise Misuse(f"--at: {at!r} is in the future. Give the time at which the meter was read.")
        added = add_reading(db, chosen, moment, percent)
        whose = f" for {chosen}" if len(read_accounts(db)) > 1 else ""
        local = moment.astimezone(installation.zone)
        print(f"Recorded reading {added}: {percent:g}%{whose} at {local:%a %Y-%m-%d %H:%M}.")


@app.command(context_settings={"ignore_unknown_options": True, "allow_interspersed_args": False})
def statusline(
    context: typer.Context,
    command: Annotated[list[str] | None, typer.Argument(metavar="COMMAND", show_default=False)] = None,
) -> None:
    """Claude Code's status line: keep the meter's reading for sync.

    Prints a short line, or passes the input on to your own COMMAND.
    """
    now = None
    if context.obj:
        zone = team_zone(load_settings(Home.from_environment().settings_file))
        now = parse_time(context.obj, zone, "--now").timestamp()
    status_line(command or [], now)


@app.command()
def allowance(
    context: typer.Context,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="The window that holds this time.")] = None,
    back: Annotated[
        int, typer.Option(min=0, max=60, metavar="N", help="So many windows earlier; 1 is the last one.")
    ] = 0,
    account: AccountOption = None,
    format: FormatOption = Format.table,
    out: OutOption = None,
) -> None:
    """Who used the weekly allowance, and when it runs out.

    With --out, also writes allowance.pdf and allowance.json.
    """
    with open_installation(context.obj) as installation, snapshot(installation) as db:
        moment = installation.time(at, "--at") if at else installation.now
        if moment > installation.now:
            raise Misuse(f"--at: {at!r} is in the future. Leave it out for the current window.")
        audits = audits_at(db, moment, installation.now, installation.zone, back, only=account)
    if out:
        write_audits(audits, out, installation.zone)
    print_audits(audits, format, installation.zone)
    if out and format == Format.table:
        print(f"\nWrote {out / 'allowance.pdf'}")
