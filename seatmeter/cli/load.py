"""`init` and `sync`."""

from pathlib import Path

import typer

from seatmeter.errors import OUTSTANDING, Failure
from seatmeter.job.sync.push_failures import open_for_sync
from seatmeter.job.sync.syncing import sync_machines
from seatmeter.settings.home import Home

app = typer.Typer()


@app.command()
def init() -> None:
    """Write a commented settings file."""
    home = Home.from_environment()
    home.make()
    try:
        with home.settings_file.open("xb") as file:
            file.write((Path(__file__).parents[1] / "settings" / "seatmeter.toml").read_bytes())
    except FileExistsError:
        raise Failure(f"{home.settings_file} exists already. Edit it, or remove it first.") from None
    print(f"Wrote {home.settings_file}")


@app.command()
def sync(context: typer.Context) -> None:
    """Load what is new from every machine."""
    with open_for_sync(context.obj, Home.from_environment()) as session:
        is_complete = sync_machines(session)
    if not is_complete:
        raise typer.Exit(OUTSTANDING)
