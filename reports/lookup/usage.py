"""Totals by any grouping, in each format."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from functools import reduce
from itertools import islice
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.costs.totals import Totals, totals_by
from seatmeter.reports.layout import words
from seatmeter.reports.layout.export import print_csv, print_json_rows
from seatmeter.reports.layout.terminal import print_table, say

_MOST_LINES = 5000
_EXTRAS = {"trigger": ("wake_ups", "idle_wake_ups"), "rebuild_cause": ("rebuild_usd",)}
_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "cache_read_tokens": ("Read", words.tokens),
    "cache_write_tokens": ("Written", words.tokens),
    "output_tokens": ("Output", words.tokens),
    "wake_ups": ("Wake-ups", words.number),
    "idle_wake_ups": ("Idle", words.number),
    "rebuild_usd": ("Extra", lambda usd: words.usd(usd, 2)),
}


@dataclass(frozen=True)
class _Line(Totals):
    wake_ups: int = 0
    idle_wake_ups: int = 0
    rebuild_usd: float = 0


def print_usage(
    db: Connection, since: datetime | None, until: datetime | None, by: Sequence[str], format: str, zone: tzinfo
) -> None:
    extras = [column for name in by for column in _EXTRAS.get(name, ())]
    with totals_by(db, since, until, by) as groups:
        if format == "table":
            _print_table(by, extras, groups)
        else:
            _export(by, extras, groups, format, zone)


def _export(by: Sequence[str], extras: Sequence[str], groups: Iterator[Any], format: str, zone: tzinfo) -> None:
    total = Totals()
    columns = [*by, *total.as_json(), *extras]

    def rows() -> Iterator[dict[str, Any]]:
        nonlocal total
        for row in groups:
            total = Totals.of([total, row])
            yield {column: getattr(row, column) for column in columns}

    if format == "json":
        print_json_rows(rows(), zone, lambda: {"total": total})
    else:
        print_csv(columns, rows(), zone)


def _print_table(by: Sequence[str], extras: Sequence[str], groups: Iterator[Any]) -> None:
    more = extras or (["cache_read_tokens", "cache_write_tokens", "output_tokens"] if len(by) < 3 else [])

    def label(row: Any, name: str) -> str:
        return words.short_context(row.context) if name == "context" else str(getattr(row, name))

    def cells(labels: Sequence[str], line: _Line) -> list[str]:
        sums = (_COLUMNS[column][1](getattr(line, column)) for column in more)
        figures = [words.number(line.steps), words.tokens(line.context_per_step), *sums, words.cost(line)]
        return [*labels, *[""] * (len(by) - len(labels)), *figures]

    lines = [([label(row, name) for name in by], _Line.of([row])) for row in islice(groups, _MOST_LINES)]
    if not lines:
        return say("No steps are stored for that time. `seatmeter sync` loads what is new.")
    others = reduce(lambda sums, row: _Line.of([sums, row]), groups, _Line())
    if others != _Line():
        lines.append((["Others"], others))
    total = _Line.of(line for _, line in lines)
    names = [name.replace("_", " ").capitalize() for name in by]
    print_table(
        [*names, "Steps", "Context", *(_COLUMNS[column][0] for column in more), "Cost"],
        [cells(*line) for line in lines],
        len(by),
        cells(["Total"], total),
    )
    say("Context is the mean size of a step's prompt. Cost is at API list prices.")
    if total.unpriced_steps:
        say(
            f"The cost leaves out {words.count(total.unpriced_steps, 'step')} of a model with no price. "
            "Add its rates or an alias to the settings."
        )
