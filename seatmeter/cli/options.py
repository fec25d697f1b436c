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
FromOption = Annotated[
    str | None, typer.Option("--from", metavar="TIME", help="From this time, such as 2026-12-14, yesterday or 1h.")
]
ToOption = Annotated[str | None, typer.Option("--to", metavar="TIME", help="Up to, but not including, this.")]
SeatOption = Annotated[str | None, typer.Option("--seat", metavar="SEAT", help="Only this seat.")]
MachineOption = Annotated[str | None, typer.Option("--machine", metavar="NAME", help="Only this machine.")]
RuntimeOption = Annotated[str | None, typer.Option("--runtime", metavar="NAME", help="Only claude_code, or codex.")]
RepositoryOption = Annotated[str | None, typer.Option("--repository", metavar="NAME", help="Only this repository.")]
BranchOption = Annotated[str | None, typer.Option("--branch", metavar="NAME", help="Only this branch.")]
OutOption = Annotated[Path | None, typer.Option("--out", metavar="DIR", help="The folder to write into.")]
WeekOption = Annotated[
    str | None,
    typer.Option("--week", metavar="DATE|current", help="A day of the week. Default: the last complete week."),
]
