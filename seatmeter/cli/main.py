"""Puts the commands together, and turns a failure into one message and an exit status."""

import io
import sys
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from copy import copy
from importlib import import_module
from typing import Annotated

import typer

from seatmeter.db.cluster.private import private_cluster
from seatmeter.errors import Failure
from seatmeter.settings.home import Home

# Each module's commands. Loading only the module that is asked for saves a twentieth of a short command.
COMMANDS = {
    "report": ["report"],
    "demo": ["demo"],
    "load": ["init", "sync"],
    "explain": ["explain"],
    "what_if": ["what-if"],
    "now": ["now"],
    "query": ["usage", "steps", "sessions", "contents", "seats", "psql"],
    "compare": ["compare", "change"],
    "allowance": ["meter", "statusline", "allowance"],
    "statement": ["statement"],
    "prices": ["prices"],
    "operate": ["run", "schedule"],
    "join": ["invite", "join"],
    "status": ["status"],
    "backup": ["backup", "restore", "merge"],
}
# The modules whose commands are so short that the start of the database shows.
_WAITED_FOR = ("query", "explain", "now", "load")


def make_app(modules: Iterable[str] = COMMANDS, only: str = "") -> typer.Typer:
    """Typer builds every command that it is given, so a module's other commands are left out beside `only`."""
    app = typer.Typer(
        help="Where a team's coding agents spent the week's money and allowance, and why.",
        callback=_options,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for module in modules:
        part = copy(import_module(f"seatmeter.cli.{module}").app)
        asked = [command for command in part.registered_commands if command.callback.__name__ == only]
        part.registered_commands = asked or part.registered_commands
        app.add_typer(part)
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        # At the top, this import would delay the private cluster's start.
        from importlib.metadata import version

        print(f"seatmeter {version('seatmeter')}")
        raise typer.Exit


def _options(
    context: typer.Context,
    now: Annotated[str | None, typer.Option(metavar="TIME", help="Replace the clock, for replays.")] = None,
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    context.obj = now


def run(arguments: list[str] | None = None) -> None:
    for output in (sys.stdout, sys.stderr):
        if isinstance(output, io.TextIOWrapper):
            output.reconfigure(encoding="utf-8", errors="backslashreplace")
    words = sys.argv[1:] if arguments is None else arguments
    command = words[2:3] if words[:1] == ["--now"] else words[:1]
    modules = [module for module, names in COMMANDS.items() if command and command[0] in names]
    try:
        with ExitStack() as stack:
            if modules and modules[0] in _WAITED_FOR:
                _start_database_early(stack, modules[0])
            make_app(modules or COMMANDS, "".join(command))(words, prog_name="seatmeter")
    except Failure as failure:
        print(failure, file=sys.stderr)
        sys.exit(failure.exit_status)
    except OSError as error:
        sys.exit(f"{error.filename or 'seatmeter'}: {error.strerror or error}. Mend that, then try again.")


def _start_database_early(stack: ExitStack, module: str) -> None:
    """The private cluster starts while the command's module is imported. The command itself reports any failure."""
    with suppress(Failure):
        home = Home.from_environment()
        if not home.database_url and not home.uses_server.exists() and (home.cluster / "data").is_dir():
            stack.enter_context(private_cluster(home.cluster, lambda: import_module(f"seatmeter.cli.{module}")))
