"""`statement`."""

import re
from typing import Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, OutOption
from seatmeter.db.database import one
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.reports.periods import Period, last_complete_month, month_of
from seatmeter.reports.statement.figures import read_statement
from seatmeter.reports.statement.output import print_statement, write_statement

app = typer.Typer()


@app.command()
def statement(
    context: typer.Context,
    month: Annotated[
        str | None, typer.Option(metavar="2026-12|current", help="The month. Default: the last complete one.")
    ] = None,
    out: OutOption = None,
    format: FormatOption = Format.table,
) -> None:
    """What was really paid in a month, by seat and repository.

    With --out, also writes statement.pdf and statement.json.
    """
    with open_installation(context.obj) as installation, snapshot(installation) as db:
        figures = read_statement(db, _chosen_month(installation, month), installation.now, installation.zone)
    if out:
        write_statement(figures, out)
    print_statement(figures, format)
    if out and format == Format.table:
        print(f"\nWrote {out / 'statement.pdf'}")


def _chosen_month(installation: Installation, text: str | None) -> Period:
    """By default the last complete month, or the current one while there are no steps before it."""
    now, zone = installation.now, installation.zone
    current = month_of(now, zone)
    if text is None:
        first = one(installation.db, "select min(at) as at from step").at
        return current if first and first >= current.start else last_complete_month(now, zone)
    if text.lower() == "current":
        return current
    day = re.sub(r"^(\d{4})[-/.](\d\d?)$", r"\1-\2-01", text.strip())
    month = month_of(installation.time(day, "--month"), zone)
    if month.start > now:
        raise Misuse(f"--month: {text} has not begun. Give an earlier month, or `current`.")
    return month
