"""`init` and `sync`."""

from pathlib import Path

import typer

from seatmeter.commands import backup
from seatmeter.commands.options import OUTSTANDING
from sql.errors import Failure

app = typer.Typer()
app.add_typer(backup.app)


@app.command()
def init() -> None:
    """Write a commented settings file."""
    from seatmeter.home import Home

    home = Home.from_environment()
    home.make()
    try:
        with home.settings_file.open("xb") as file:
            file.write((Path(__file__).parent.parent / "seatmeter.toml").read_bytes())
    except FileExistsError:
        raise Failure(f"{home.settings_file} exists already. Edit it, or remove it first.") from None
    print(f"Wrote {home.settings_file}")


@app.command()
def sync(context: typer.Context) -> None:
    """Load what is new from every machine."""
    from seatmeter.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.syncing import sync_machines

        if not sync_machines(session):
            raise typer.Exit(OUTSTANDING)
