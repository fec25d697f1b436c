"""`backup`, `restore` and `merge`. The first two need no settings, so they work when those are broken."""

from pathlib import Path
from typing import Annotated

import typer

from seatmeter.db.backups.backup import back_up, require_hub
from seatmeter.db.backups.restore import restore as restore_file
from seatmeter.db.database import connect, sql_file
from seatmeter.db.location import database_of
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import refresh
from seatmeter.job.history.merging import merge_backup
from seatmeter.job.history.moving import move_history
from seatmeter.job.opening import start_installation
from seatmeter.reports.layout.words import size
from seatmeter.settings.home import Home
from seatmeter.settings.times import read_clock

app = typer.Typer()


@app.command()
def backup(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(help="A file, or a folder for a dated one. Default: backups/ in the home."),
    ] = None,
) -> None:
    """Write the database to a file."""
    home = Home.from_environment()
    if file is None:
        home.make()
        file = home.backups
        file.mkdir(mode=0o700, exist_ok=True)
    if file.is_dir():
        file /= f"seatmeter-{read_clock(context.obj):%Y%m%dT%H%M%SZ}.dump"
    if not file.parent.is_dir():
        raise Misuse(f"There is no folder {file.parent}. Make it, or name another.")
    if file.exists() and not file.is_file():
        raise Misuse(f"{file} is not an ordinary file. Name a file or a folder.")
    if file.resolve() == home.settings_file.resolve():
        raise Misuse(f"{file} is the settings file, so it was not overwritten. Name another file.")
    with database_of(home) as conninfo:
        back_up(conninfo, file.resolve())
    print(f"Wrote {file} ({size(file.stat().st_size)})")


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the data, and keep a copy of it.")] = False,
) -> None:
    """Load a backup into the database."""
    home = Home.from_environment()
    with database_of(home) as conninfo:
        copy = restore_file(conninfo, file, home.safety_copy(read_clock(context.obj)) if replace else None)
        with connect(conninfo) as db:
            db.execute(sql_file("restore/lose_runners"), {"now": read_clock(context.obj)})
    print(f"Restored {file}")
    if copy:
        print(f"What the database held before is kept in {copy}")
    if not home.settings_file.exists():
        print(f"Settings are not in a backup. If you had any, copy them to {home.settings_file}")


@app.command()
def merge(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(exists=True, dir_okay=False, help="A backup. Default: the home's private database."),
    ] = None,
) -> None:
    """Add a backup's history to the database, and replace nothing."""
    home = Home.from_environment()
    if not file and not (home.database_url and home.has_unmoved_history):
        raise Misuse("There is no private database to move to a server. Name a backup, or set SEATMETER_DATABASE_URL.")
    with database_of(home) as conninfo, start_installation(home, conninfo, context.obj) as installation:
        require_hub(installation.db)
        if file:
            print(f"Added {merge_backup(installation, file)} from {file}")
        else:
            print(
                move_history(installation, is_asked=True) or "The server lacks nothing that the private database holds."
            )
        refresh(installation)
