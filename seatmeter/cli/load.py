"""`init` and `sync`."""

from pathlib import Path

import typer

from seatmeter.errors import OUTSTANDING, Failure

app = typer.Typer()


@app.command()
def init() -> None:
    """Write a commented settings file."""
    from seatmeter.settings.home import Home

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
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.job.syncing import sync_machines

        if not sync_machines(session):
            raise typer.Exit(OUTSTANDING)
