"""Options that several commands share."""

import enum
from pathlib import Path
from typing import Annotated

import typer


class Format(enum.StrEnum):
    table = "table"
    json = "json"
    csv = "csv"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the result.")]
SeatOption = Annotated[str | None, typer.Option("--seat", metavar="SEAT", help="Only this seat.")]
SeatsOption = Annotated[
    list[str] | None,
    typer.Option("--seat", metavar="SEAT", help="Only these seats, as their person sees it. * stands for any text."),
]
SyncOption = Annotated[bool, typer.Option("--sync", help="Load what is new first.")]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="The folder to write into.")]
WeekOption = Annotated[
    str | None,
    typer.Option("--week", metavar="DATE|current", help="A day of the week. Default: the last complete week."),
]
