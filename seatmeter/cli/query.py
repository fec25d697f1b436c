"""The commands that look things up: `usage`, `steps`, `sessions`, `contents`, `seats` and `psql`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta, tzinfo
from typing import TYPE_CHECKING, Annotated

import typer

from seatmeter.cli.options import (
    BranchOption,
    Format,
    FormatOption,
    FromOption,
    MachineOption,
    RepositoryOption,
    RuntimeOption,
    SeatOption,
    ToOption,
)
from seatmeter.errors import Misuse
from seatmeter.reports.lookup.dimensions import DIMENSIONS

if TYPE_CHECKING:
    from seatmeter.db.database import Connection
    from seatmeter.reports.costs.scope import Scope

app = typer.Typer()

_BY = ", ".join(DIMENSIONS)
_CLOCK_TIME = re.compile(r"\d\d?(:\d\d)? ?([ap]m)?", re.IGNORECASE)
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
def usage(
    context: typer.Context,
    by: Annotated[str, typer.Option(metavar="A,B", help=f"Group by any of: {_BY}.")] = "seat",
    since: FromOption = None,
    until: ToOption = None,
    seat: SeatOption = None,
    machine: MachineOption = None,
    runtime: RuntimeOption = None,
    repository: RepositoryOption = None,
    branch: BranchOption = None,
    format: FormatOption = Format.table,
) -> None:
    """Totals, by default of all that is stored."""
    names = list(dict.fromkeys(by.lower().replace("-", "_").replace(",", " ").split()))
    if not names or not set(names) <= DIMENSIONS.keys():
        raise Misuse(f"--by: {by!r} is no grouping. Use one or more of: {_BY}.")
    with _lookup(context, since, until, seat, machine, runtime, repository, branch) as (db, scope, zone):
        from seatmeter.reports.lookup.usage import print_usage

        print_usage(db, scope, names, format, zone)


@app.command()
def steps(
    context: typer.Context,
    since: FromOption = None,
    until: ToOption = None,
    seat: SeatOption = None,
    machine: MachineOption = None,
    runtime: RuntimeOption = None,
    repository: RepositoryOption = None,
    branch: BranchOption = None,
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
    with _lookup(context, since, until, seat, machine, runtime, repository, branch) as (db, scope, zone):
        from seatmeter.etl.classify.kinds import KINDS
        from seatmeter.reports.lookup.filters import require_one_of, require_stored
        from seatmeter.reports.lookup.steps import StepChoice, print_steps

        require_one_of("kind", kind, [*KINDS, "answer", "compaction"])
        require_one_of("trigger", trigger, _TRIGGERS)
        require_stored(db, "agent-type", agent_type)
        choice = StepChoice(context_id, kind, trigger, agent_type, idle, rebuilds, boots, dearest, limit)
        print_steps(db, scope, choice, format, zone)


@app.command()
def sessions(
    context: typer.Context,
    since: FromOption = None,
    until: ToOption = None,
    seat: SeatOption = None,
    machine: MachineOption = None,
    runtime: RuntimeOption = None,
    repository: RepositoryOption = None,
    branch: BranchOption = None,
    limit: _LimitOption = None,
    format: FormatOption = Format.table,
) -> None:
    """The dearest sessions: who worked on what and when, and how to resume each."""
    with _lookup(context, since, until, seat, machine, runtime, repository, branch) as (db, scope, zone):
        from seatmeter.reports.lookup.sessions import print_sessions

        print_sessions(db, scope, limit, format, zone)


@app.command()
def contents(
    context: typer.Context,
    since: FromOption = None,
    until: ToOption = None,
    seat: SeatOption = None,
    machine: MachineOption = None,
    runtime: RuntimeOption = None,
    repository: RepositoryOption = None,
    branch: BranchOption = None,
    context_id: _ContextOption = None,
    limit: _LimitOption = None,
    format: FormatOption = Format.table,
) -> None:
    """What filled the contexts, by what it cost to carry."""
    with _lookup(context, since, until, seat, machine, runtime, repository, branch) as (db, scope, zone):
        from seatmeter.reports.lookup.contents import print_contents

        print_contents(db, scope, context_id, limit, format, zone)


@app.command()
def seats(context: typer.Context, format: FormatOption = Format.table) -> None:
    """Each seat, and the evidence that named it."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session, session.snapshot() as db:
        from seatmeter.reports.lookup.seats import print_seats

        print_seats(db, format, session.zone)


@app.command(
    context_settings={
        "allow_extra_args": True,
        "ignore_unknown_options": True,
        "help_option_names": ["--help"],
    }
)
def psql(context: typer.Context) -> None:
    """Open the database in psql. Arguments are passed on."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session:
        from seatmeter.db.client import run_client

        session.refresh()
        options = f"-c search_path=seatmeter,public -c timezone={session.zone.key}"
        raise typer.Exit(run_client("psql", session.conninfo, context.args, options).returncode)


@contextmanager
def _lookup(
    context: typer.Context,
    since: str | None,
    until: str | None,
    seat: str | None,
    machine: str | None,
    runtime: str | None,
    repository: str | None,
    branch: str | None,
) -> "Iterator[tuple[Connection, Scope, tzinfo]]":
    """Opens the database, and reads and checks the options that these commands share."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session, session.snapshot() as db:
        from seatmeter.etl.runtimes.registry import RUNTIMES
        from seatmeter.reports.costs.scope import Scope
        from seatmeter.reports.lookup.filters import require_one_of, require_scope
        from seatmeter.settings.times import parse_time

        start = session.time(since, "--from") if since else None
        end = session.time(until, "--to") if until else None
        if start and end and end <= start and _CLOCK_TIME.fullmatch(until or ""):
            # At noon, `--from 09:00 --to 18:00` means this evening, not yesterday's.
            end = parse_time(until or "", session.zone, "--to", start + timedelta(1))
        if start and end and end <= start:
            first, last = (f"{moment.astimezone(session.zone):%Y-%m-%d %H:%M}" for moment in (start, end))
            raise Misuse(
                f"--to: it must be later than --from, since a range excludes its end. They read {first} and {last}."
            )
        scope = Scope(start, end, seat, machine, runtime and runtime.lower().replace("-", "_"), repository, branch)
        require_one_of("runtime", scope.runtime, [known.name for known in RUNTIMES])
        require_scope(db, scope)
        yield db, scope, session.zone
