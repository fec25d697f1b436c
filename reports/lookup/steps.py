"""`steps`: single steps, the drill-down behind any figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from seatmeter.db.database import Connection, sql_file, stream
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import say, show_table
from seatmeter.reports.lookup.filters import context_keys

_COLUMNS = (
    "at", "seat", "machine", "project", "agent_type", "context", "message_id", "model", "effort", "kind",
    "actions", "trigger", "idle", "cycle", "position", "is_boot", "context_tokens", "input_tokens",
    "cache_read_tokens", "cache_write_tokens", "output_tokens", "output_is_lower_bound", "rebuilt_tokens",
    "rebuild_cause", "rebuild_usd", "cost_usd", "steps", "runtime", "account", "repository", "branch",
    "pull_request", "skill", "gap", "estimated_output_tokens", "session_id",
)  # fmt: skip
_STEPS_IN_A_TABLE = 40
_FEW_STEPS = 1000


@dataclass(frozen=True)
class StepChoice:
    """The filters and the order that only `steps` has."""

    context: str | None
    kind: str | None
    trigger: str | None
    agent_type: str | None
    idle: bool
    rebuilds: bool
    boots: bool
    dearest: bool
    limit: int | None


def print_steps(db: Connection, scope: Scope, choice: StepChoice, format: str, zone: tzinfo) -> None:
    limit = choice.limit or (_STEPS_IN_A_TABLE if format == "table" else None)
    parameters = scope.parameters | vars(choice) | {"limit": limit, "keys": context_keys(db, choice.context)}
    if not choice.dearest and limit and limit <= _FEW_STEPS:
        # A hash join loses the index's order, so finding the latest few steps would take a sort of all history.
        db.execute("set local enable_hashjoin = off")
    with stream(db, sql_file("lookup/steps"), parameters) as found:
        print_as(
            format,
            zone,
            terminal=lambda: _show(list(found), choice, limit, zone),
            columns=_COLUMNS,
            rows=({column: getattr(row, column) for column in _COLUMNS} for row in found),
        )


def _show(steps: Sequence[Any], choice: StepChoice, limit: int | None, zone: tzinfo) -> None:
    if not steps:
        return say("No stored step matches.")
    columns = ["Time", "Seat", "Context", "Kind", "Cause", "Pause", "Size", "Rebuilt", "Output", "Cost"]
    table = Table(columns, [_cells(step, zone) for step in steps], names=5)
    show_table(table.without("Kind", "Size", "Output") if choice.rebuilds else table.without("Cause", "Pause"))
    if not choice.rebuilds and any(map(_output_is_placeholder, steps)):
        say("Output with a + was logged as a placeholder, so it and the cost are lower bounds.")
    if len(steps) == limit:
        say(f"These are the {'dearest' if choice.dearest else 'latest'} {limit}. --limit shows more.")


def _cells(step: Any, zone: tzinfo) -> list[str]:
    return [
        f"{step.at.astimezone(zone):%b %d %H:%M}",
        step.seat,
        words.short_context(step.context),
        step.kind,
        (step.rebuild_cause or "").replace("_", " "),
        words.duration(step.gap.total_seconds() if step.gap is not None else None),
        words.tokens(step.context_tokens) if step.steps else "",
        words.tokens(step.rebuilt_tokens) if step.rebuilt_tokens else "",
        words.tokens(step.output_tokens) + "+" * _output_is_placeholder(step),
        "unpriced" if step.cost_usd is None else words.usd(step.cost_usd, 3),
    ]


def _output_is_placeholder(step: Any) -> bool:
    return bool(step.estimated_output_tokens > step.output_tokens)
