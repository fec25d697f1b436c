"""The options that `usage`, `steps`, `sessions` and `contents` share, declared once."""

import functools
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Annotated, Any

import typer

from seatmeter.cli.answering import open_for_answer
from seatmeter.cli.options import SeatOption, SyncOption
from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.etl.refresh import snapshot
from seatmeter.installation import Installation
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.lookup.filters import require_one_of, require_scope
from seatmeter.settings.times import parse_time

_CLOCK_TIME = re.compile(r"\d\d?(:\d\d)? ?([ap]m)?", re.IGNORECASE)


@dataclass(frozen=True)
class Filters:
    """The options as they were typed."""

    context: typer.Context
    since: Annotated[
        str | None, typer.Option("--from", metavar="TIME", help="From this time, such as 2026-12-14, yesterday or 1h.")
    ] = None
    until: Annotated[str | None, typer.Option("--to", metavar="TIME", help="Up to, but not including, this.")] = None
    seat: SeatOption = None
    machine: Annotated[str | None, typer.Option(metavar="NAME", help="Only this machine.")] = None
    runtime: Annotated[str | None, typer.Option(metavar="NAME", help="Only this runtime.")] = None
    repository: Annotated[str | None, typer.Option(metavar="NAME", help="Only this repository.")] = None
    branch: Annotated[str | None, typer.Option(metavar="NAME", help="Only this branch.")] = None
    sync: SyncOption = False

    @contextmanager
    def open(self) -> Iterator[tuple[Connection, Scope, tzinfo]]:
        """Opens the database, and checks the options against what it holds."""
        with open_for_answer(self.context, self.sync) as installation, snapshot(installation) as db:
            runtime = self.runtime and self.runtime.lower().replace("-", "_")
            scope = Scope(*self._times(installation), self.seat, self.machine, runtime, self.repository, self.branch)
            require_one_of("runtime", runtime, list(read_clients(db)))
            require_scope(db, scope)
            yield db, scope, installation.zone

    def _times(self, installation: Installation) -> tuple[datetime | None, datetime | None]:
        start = installation.time(self.since, "--from") if self.since else None
        end = installation.time(self.until, "--to") if self.until else None
        if start and end and end <= start and self.until and _CLOCK_TIME.fullmatch(self.until):
            # At noon, `--from 09:00 --to 18:00` means this evening, not yesterday's.
            end = parse_time(self.until, installation.zone, "--to", start + timedelta(1))
        if start and end and end <= start:
            first, last = (f"{moment.astimezone(installation.zone):%Y-%m-%d %H:%M}" for moment in (start, end))
            raise Misuse(
                f"--to: it must be later than --from, since a range excludes its end. They read {first} and {last}."
            )
        return start, end


def with_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so it is shown the fields of Filters in place of the first parameter."""
    shared = inspect.signature(Filters).parameters
    _, *own = inspect.signature(command).parameters.values()
    parameters = [*shared.values(), *own]

    @functools.wraps(command)
    def run(**options: Any) -> None:
        filters = Filters(**{name: options.pop(name) for name in shared})
        command(filters, **options)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
