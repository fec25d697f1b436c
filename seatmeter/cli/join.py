"""`invite` and `join`."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from seatmeter.db.address import is_on_this_machine, parse_address
from seatmeter.db.backups.backup import require_hub
from seatmeter.errors import OUTSTANDING, Misuse
from seatmeter.job.joining import inviting, joining
from seatmeter.job.joining.cron import EVERY_MINUTES, schedule_sync
from seatmeter.job.opening import open_installation
from seatmeter.job.sync.push_failures import open_for_sync
from seatmeter.job.sync.syncing import sync_machines
from seatmeter.settings.home import Home

app = typer.Typer()


@app.command()
def invite(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The machine's name, such as its owner's.")],
    temporary: Annotated[bool, typer.Option("--temporary", help="For CI: counted, and never missed.")] = False,
    host: Annotated[
        str | None, typer.Option(metavar="NAME[:PORT]", help="Where laptops find Postgres. Default: as the hub does.")
    ] = None,
    new_password: Annotated[bool, typer.Option("--new-password", help="Replace a lost or leaked line.")] = False,
) -> None:
    """Make a machine's login, and print the line to run there."""
    home = Home.from_environment()
    if not home.database_url:
        raise Misuse(
            "Laptops cannot reach this hub's private database. Set SEATMETER_DATABASE_URL to a Postgres server that "
            "they can reach, as docs/tutorial.md shows. The history moves there by itself."
        )
    if temporary and new_password:
        raise Misuse("--new-password changes only the password. Leave out --temporary.")
    with open_installation(context.obj, home) as installation:
        require_hub(installation.db)
        if new_password:
            url = inviting.invite_again(installation.db, name, host)
        else:
            url = inviting.invite(installation, name, temporary, host)
    print("End each CI job with this line:" if temporary else f"Run this on the machine that is to be {name}:")
    print(f"\n  seatmeter join '{url}'{' --no-schedule' if temporary else ''}\n")
    print("It holds a password and is shown only once, so keep it secret.")
    options = parse_address(url)
    if is_on_this_machine(options["host"]):
        print("That address works only on this machine. For another, give the server's name:")
        print(f"  seatmeter invite {name} --new-password --host NAME")
    elif options["sslmode"] == "disable":
        print("It uses no TLS, like the hub's own address. Use it only in a trusted network.")
    elif options["sslmode"].startswith("verify"):
        print("If the server's authority is not a public one, that machine needs its")
        print("certificate in ~/.postgresql/root.crt.")


@app.command()
def join(
    context: typer.Context,
    url: Annotated[str, typer.Argument(help="The address that `invite` printed on the hub.")],
    no_schedule: Annotated[bool, typer.Option("--no-schedule", help="Leave the crontab alone.")] = False,
    takes_over: Annotated[bool, typer.Option("--replace", help="Take over from a machine that is gone.")] = False,
) -> None:
    """Push this machine's figures to a hub, now and from now on."""
    home = Home.from_environment()
    address = joining.join(home, url, takes_over)
    print(f"Joined. Only you can read the address, which is kept in\n  {home.address_file}")
    if os.environ.get("SEATMETER_DATABASE_URL", "").strip() not in ("", address):
        print("SEATMETER_DATABASE_URL overrules it. Remove that from your shell and crontab.")
    with open_for_sync(context.obj, replace(home, database_url=address)) as installation:
        is_complete = sync_machines(installation)
    if not no_schedule:
        schedule_sync(home)
        print(f"Cron now syncs every {EVERY_MINUTES} minutes. To stop, remove its line with `crontab -e`.")
    if not is_complete:
        raise typer.Exit(OUTSTANDING)
