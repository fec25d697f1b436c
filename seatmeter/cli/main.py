"""Puts the commands together, and turns a failure into one message and an exit status."""

import io
import sys
from typing import Annotated

import typer

from seatmeter.cli import (
    allowance,
    backup,
    compare,
    demo,
    explain,
    load,
    now,
    operate,
    prices,
    query,
    report,
    status,
    what_if,
)
from seatmeter.errors import Failure

app = typer.Typer(
    help="Where a team's coding agents spent the week's money and allowance, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (report, demo, load, explain, what_if, now, query, compare, allowance, prices, operate, status, backup):
    app.add_typer(module.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"seatmeter {version('seatmeter')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    now: Annotated[str | None, typer.Option(metavar="TIME", help="Replace the clock, for replays.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    context.obj = now


def run(arguments: list[str] | None = None) -> None:
    for output in (sys.stdout, sys.stderr):
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="seatmeter")
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.exit_status)
    except OSError as error:
        sys.exit(f"{error.filename or 'seatmeter'}: {error.strerror or error}. Mend that, then try again.")
