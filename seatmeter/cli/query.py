"""`usage`, `steps`, `seats` and `psql`."""

from typing import TYPE_CHECKING, Annotated

import typer

from seatmeter.cli.options import Format, FormatOption, FromOption, SeatOption, ToOption
from seatmeter.errors import Misuse

if TYPE_CHECKING:
    from datetime import datetime

    from seatmeter.job.session import Session

app = typer.Typer()

_BY = (
    "seat, machine, project, model, effort, agent_type, trigger, kind, context, day, week, position, "
    "context_size, rebuild_cause"
)


@app.command()
def usage(
    context: typer.Context,
    since: FromOption = None,
    until: ToOption = None,
    by: Annotated[str, typer.Option(metavar="A,B", help=f"Group by any of: {_BY}.")] = "seat",
    format: FormatOption = Format.table,
) -> None:
    """Totals, by default of all that is stored."""
    from seatmeter.job.opening import open_session

    names = list(dict.fromkeys(by.lower().replace("-", "_").replace(",", " ").split()))
    if not names or not set(names) <= set(_BY.split(", ")):
        raise Misuse(f"--by: {by!r} is no grouping. Use one or more of: {_BY}.")
    with open_session(context.obj) as session, session.snapshot() as db:
        from seatmeter.reports.lookup.usage import print_usage

        print_usage(db, *_range(session, since, until), names, format, session.zone)


@app.command()
def steps(
    context: typer.Context,
    seat: SeatOption = None,
    context_id: Annotated[
        str | None, typer.Option("--context", metavar="ID", help="Only this context; its start is enough.")
    ] = None,
    since: FromOption = None,
    until: ToOption = None,
    kind: Annotated[str | None, typer.Option(metavar="NAME", help="Only this kind, such as test.")] = None,
    trigger: Annotated[str | None, typer.Option(metavar="NAME", help="Only this trigger, such as queue.")] = None,
    idle: Annotated[bool, typer.Option("--idle", help="Only the steps of idle wake-ups.")] = False,
    rebuilds: Annotated[bool, typer.Option("--rebuilds", help="Only cache rebuilds.")] = False,
    dearest: Annotated[bool, typer.Option("--dearest", help="The dearest first.")] = False,
    limit: Annotated[
        int | None,
        typer.Option(min=1, max=10**12, metavar="N", help="At most this many. Default: 40 in a table."),
    ] = None,
    format: FormatOption = Format.table,
) -> None:
    """Single steps: the drill-down behind any figure."""
    from seatmeter.job.opening import open_session

    with open_session(context.obj) as session, session.snapshot() as db:
        from seatmeter.reports.lookup.steps import print_steps

        start, end = _range(session, since, until)
        filters = {"seat": seat, "context": context_id, "since": start, "until": end}
        filters |= {"kind": kind, "trigger": trigger}
        print_steps(db, {**filters, "idle": idle, "rebuilds": rebuilds}, dearest, limit, format, session.zone)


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


def _range(session: "Session", since: str | None, until: str | None) -> "tuple[datetime | None, datetime | None]":
    start = session.time(since, "--from") if since else None
    end = session.time(until, "--to") if until else None
    if start and end and end <= start:
        raise Misuse("--to: it must be later than --from, since a range excludes its end.")
    return start, end
