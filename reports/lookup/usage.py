"""`usage`: totals by any grouping."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from itertools import islice
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.costs.totals import Totals
from seatmeter.reports.costs.unlogged import Unlogged, counted_by_client
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import say, show_table
from seatmeter.reports.lookup.filters import nothing_found
from seatmeter.reports.lookup.groups import groups

_MOST_LINES = 5000
# Where a row's names are longer than this, the table leaves out the counts of tokens.
_ROOM_FOR_NAMES = 30
# A row's output is marked as a lower bound where placeholders leave out more than this share of it.
_NOTABLY_LOW = 0.1


@dataclass(frozen=True)
class _UsageLine(Totals):
    placeholder_tokens: int = 0
    placeholder_usd: float = 0
    wake_ups: int = 0
    idle_wake_ups: int = 0
    rebuild_usd: float = 0

    def plus(self, row: Any) -> "_UsageLine":
        return _UsageLine(*(value + getattr(row, name, 0) for name, value in vars(self).items()))

    @property
    def output_is_low(self) -> bool:
        return self.placeholder_tokens > _NOTABLY_LOW * self.output_tokens


_COLUMNS: dict[str, tuple[str, Callable[[_UsageLine], str]]] = {
    "cache_read_tokens": ("Read", lambda line: words.tokens(line.cache_read_tokens)),
    "cache_write_tokens": ("Written", lambda line: words.tokens(line.cache_write_tokens)),
    "output_tokens": ("Output", lambda line: words.tokens(line.output_tokens) + "+" * line.output_is_low),
    "wake_ups": ("Wake-ups", lambda line: words.number(line.wake_ups)),
    "idle_wake_ups": ("Idle", lambda line: words.number(line.idle_wake_ups)),
    "rebuild_usd": ("Extra", lambda line: words.usd(line.rebuild_usd, 2)),
}


def print_usage(db: Connection, scope: Scope, by: Sequence[str], format: str, zone: tzinfo) -> None:
    added = [column for name, dimension in DIMENSIONS.items() if name in by for column in dimension.adds]
    columns = [*by, *Totals().as_json(), *added]
    by_client = counted_by_client(db, scope)
    total = _UsageLine()

    def summing(rows: Iterator[Any]) -> Iterator[Any]:
        nonlocal total
        for row in rows:
            total = total.plus(row)
            yield row

    def unlogged() -> Unlogged:
        return replace(by_client, placeholder_usd=total.placeholder_usd)

    def show() -> None:
        lines = [
            ([_label(row, name, zone) for name in by], _UsageLine().plus(row)) for row in islice(rows, _MOST_LINES)
        ]
        if not lines:
            return say(nothing_found(scope, zone))
        others = _UsageLine()
        for row in rows:
            others = others.plus(row)
        _show(by, added, [*lines, (["Others"], others)] if others != _UsageLine() else lines, total)
        if sentence := unlogged().sentence(total.cost_usd):
            say(sentence)

    with groups(db, scope, by) as found:
        rows = summing(found)
        print_as(
            format,
            zone,
            terminal=show,
            columns=columns,
            rows=({column: getattr(row, column) for column in columns} for row in rows),
            after_rows=lambda: {"total": total, "unlogged_usd": unlogged().usd},
        )


def _label(row: Any, name: str, zone: tzinfo) -> str:
    value = getattr(row, name)
    if name == "hour":
        return f"{value.astimezone(zone):%Y-%m-%d %H:%M}"
    return "none" if value is None else words.short_context(value) if name == "context" else str(value)


def _show(
    by: Sequence[str], added: Sequence[str], lines: Sequence[tuple[list[str], _UsageLine]], total: _UsageLine
) -> None:
    has_room = len(by) == 1 or max(len("  ".join(labels)) for labels, _ in lines) <= _ROOM_FOR_NAMES
    sums = added or (["cache_read_tokens", "cache_write_tokens", "output_tokens"] if has_room else [])

    def cells(labels: Sequence[str], line: _UsageLine) -> list[str]:
        figures = [words.number(line.steps), words.tokens(line.context_per_step)]
        figures += [*(_COLUMNS[column][1](line) for column in sums), words.cost(line)]
        return [*labels, *[""] * (len(by) - len(labels)), *figures]

    names = [name.replace("_", " ").capitalize() for name in by]
    columns = [*names, "Steps", "Context", *(_COLUMNS[column][0] for column in sums), "Cost"]
    note = "Context is the mean size of a step's prompt. Cost is at API list prices."
    if "output_tokens" in sums and any(line.output_is_low for _, line in lines):
        note += " Output with a + is a lower bound."
    show_table(Table(columns, [cells(*line) for line in lines], len(by), cells(["Total"], total), note=note))
    if total.unpriced_steps:
        say(
            f"The cost leaves out {words.count(total.unpriced_steps, 'step')} of a model with no price. "
            "`seatmeter prices` names it, and says what to do."
        )
