"""`backup` and `restore`. Neither needs the settings, so both work when those are broken."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from seatmeter.errors import Misuse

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
    from seatmeter.db.backup import back_up
    from seatmeter.reports.layout.words import size
    from seatmeter.settings.home import Home

    home = Home.from_environment()
    if file is None:
        home.make()
        file = home.backups
        file.mkdir(mode=0o700, exist_ok=True)
    if file.is_dir():
        file /= f"seatmeter-{_now(context):%Y%m%dT%H%M%SZ}.dump"
    if not file.parent.is_dir():
        raise Misuse(f"There is no folder {file.parent}. Make it, or name another.")
    if file.exists() and not file.is_file():
        raise Misuse(f"{file} is not an ordinary file. Name a file or a folder.")
    if file.resolve() == home.settings_file.resolve():
        raise Misuse(f"{file} is the settings file, so it was not overwritten. Name another file.")
    with home.database() as conninfo:
        back_up(conninfo, file.resolve())
    print(f"Wrote {file} ({size(file.stat().st_size)})")


@app.command()
def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file that `backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace the data, and keep a copy of it.")] = False,
) -> None:
    """Load a backup into the database."""
    from seatmeter.db.restore import restore
    from seatmeter.settings.home import Home

    home = Home.from_environment()
    with home.database() as conninfo:
        copy = restore(conninfo, file, home.safety_copy(_now(context)) if replace else None)
    print(f"Restored {file}")
    if copy:
        print(f"What the database held before is kept in {copy}")
    if not home.settings_file.exists():
        print(f"Settings are not in a backup. If you had any, copy them to {home.settings_file}")


def _now(context: typer.Context) -> datetime:
    from seatmeter.settings.times import parse_time

    return parse_time(context.obj, UTC, "--now") if context.obj else datetime.now(UTC)
