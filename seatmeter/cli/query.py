"""The commands that look things up: `usage`, `steps`, `sessions`, `contents`, `seats` and `psql`."""

from typing import Annotated

import typer

from seatmeter.cli.filters import Filters, with_filters
from seatmeter.cli.options import Format, FormatOption
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.db.location import database_of
from seatmeter.db.psql import open_psql
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import refresh, snapshot
from seatmeter.job.opening import open_installation
from seatmeter.reports.lookup.contents import print_contents
from seatmeter.reports.lookup.filters import require_one_of, require_stored
from seatmeter.reports.lookup.seats import print_seats
from seatmeter.reports.lookup.sessions import print_sessions
from seatmeter.reports.lookup.steps import StepChoice, print_steps
from seatmeter.reports.lookup.usage import print_usage
from seatmeter.settings.home import Home
from seatmeter.settings.rules import KINDS

app = typer.Typer()

_BY = ", ".join(DIMENSIONS)
_TRIGGERS = (
    "human", "agent_message", "queue", "watchdog", "script", "task_notification", "scheduled", "spawn", "unknown",
)  # fmt: skip
_ContextOption = Annotated[
    str | None, typer.Option("--context", metavar="ID", help="Only this context. The start of its id is enough.")
]
_LimitOption = Annotated[
    int | None, typer.Option(min=1, max=10**12, metavar="N", help="At most this many. Default: a screenful in a table.")
]


@app.command()
@with_filters
def usage(
    filters: Filters,
    by: Annotated[str, typer.Option(metavar="A,B", help=f"Group by any of: {_BY}.")] = "seat",
    format: FormatOption = Format.table,
) -> None:
    """Totals, by default of all that is stored."""
    names = list(dict.fromkeys(by.lower().replace("-", "_").replace(",", " ").split()))
    if not names or not set(names) <= DIMENSIONS.keys():
        raise Misuse(f"--by: {by!r} is no grouping. Use one or more of: {_BY}.")
    with filters.open() as (db, scope, zone):
        print_usage(db, scope, names, format, zone)


@app.command()
@with_filters
def steps(
    filters: Filters,
    context_id: _ContextOption = None,
    kind: Annotated[str | None, typer.Option(metavar="NAME", help="Only this kind, such as test.")] = None,
    trigger: Annotated[str | None, typer.Option(metavar="NAME", help="Only this trigger, such as queue.")] = None,
    agent_type: Annotated[str | None, typer.Option(metavar="NAME", help="Only this type, such as Explore.")] = None,
    idle: Annotated[bool, typer.Option("--idle", help="Only the steps of idle wake-ups.")] = False,
    rebuilds: Annotated[bool, typer.Option("--rebuilds", help="Only cache rebuilds, with pause and cause.")] = False,
    boots: Annotated[bool, typer.Option("--boots", help="Only the first step of each context.")] = False,
    dearest: Annotated[bool, typer.Option("--dearest", help="The dearest first.")] = False,
    limit: _LimitOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Single steps: the drill-down behind any figure."""
    with filters.open() as (db, scope, zone):
        require_one_of("kind", kind, [*KINDS, "answer", "compaction"])
        require_one_of("trigger", trigger, _TRIGGERS)
        require_stored(db, "agent-type", agent_type)
        choice = StepChoice(context_id, kind, trigger, agent_type, idle, rebuilds, boots, dearest, limit)
        print_steps(db, scope, choice, format, zone)


@app.command()
@with_filters
def sessions(filters: Filters, limit: _LimitOption = None, format: FormatOption = Format.table) -> None:
    """The dearest sessions: who worked on what and when, and how to resume each."""
    with filters.open() as (db, scope, zone):
        print_sessions(db, scope, limit, format, zone)


@app.command()
@with_filters
def contents(
    filters: Filters,
    context_id: _ContextOption = None,
    limit: _LimitOption = None,
    format: FormatOption = Format.table,
) -> None:
    """What filled the contexts, by what it cost to carry."""
    with filters.open() as (db, scope, zone):
        print_contents(db, scope, context_id, limit, format, zone)


@app.command()
def seats(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Each seat, and the evidence that named it."""
    with open_installation(context.obj) as installation, snapshot(installation) as db:
        print_seats(db, format, installation.zone)


@app.command(
    context_settings={
        "allow_extra_args": True,
        "ignore_unknown_options": True,
        "help_option_names": ["--help"],
    }
)
def psql(
    context: typer.Context,
    as_is: Annotated[bool, typer.Option("--as-is", help="Do not upgrade it or bring its figures up to date.")] = False,
) -> None:
    """Open the database in psql. Arguments are passed on."""
    if as_is:
        with database_of(Home.from_environment()) as conninfo:
            raise typer.Exit(open_psql(conninfo, context.args))
    with open_installation(context.obj) as installation:
        refresh(installation)
        raise typer.Exit(open_psql(installation.conninfo, context.args, timezone=installation.zone.key))
