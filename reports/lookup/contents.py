"""`contents`: what filled the contexts, by what it cost."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, tzinfo
from itertools import accumulate
from typing import Any, NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.costs.contents import GROUPS, group_of
from seatmeter.reports.costs.scope import RANGE, Scope
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.layout.terminal import say, show_table
from seatmeter.reports.lookup.filters import context_keys, nothing_found

_COLUMNS = ("source", "name", "detail", "tokens", "cost_usd", "carried_tokens")
_LINES_IN_A_TABLE = 20
# So many take a few seconds, and ten million would take minutes.
_ENOUGH_STEPS = 200_000


class _ContentLine(NamedTuple):
    group: str
    name: str
    tokens: int
    carried_tokens: int
    cost_usd: float


def print_contents(
    db: Connection, scope: Scope, context: str | None, limit: int | None, format: str, zone: tzinfo
) -> None:
    if scope.since is None and context is None and (since := _start_of_latest_steps(db, scope)):
        scope = replace(scope, since=since)
        day = since.astimezone(zone).date()
        print(f"This covers the steps from {day} on. To go further back, give --from.", file=sys.stderr)
    keys = _contexts_in(db, scope, context_keys(db, context))
    rows = db.execute(sql_file("lookup/contents"), scope.parameters | {"keys": keys}).fetchall()
    print_as(
        format,
        zone,
        terminal=lambda: _show(rows, read_clients(db), limit) if rows else say(nothing_found(scope, zone)),
        columns=_COLUMNS,
        rows=rows[:limit],
        document={"from": scope.since, "cost_usd": sum(row.cost_usd for row in rows), "rows": rows[:limit]},
    )


def _start_of_latest_steps(db: Connection, scope: Scope) -> datetime | None:
    """The midnight after which there are enough steps to answer from, or None if there are no steps before it."""
    days = db.execute(
        f"""select team_midnight(min(at)) as start, sum(steps) as steps from daily_charge where {scope.condition}
        group by day order by day desc""",
        scope.parameters,
    ).fetchall()
    totals = accumulate(day.steps for day in days)
    return next((day.start for day, steps in zip(days[:-1], totals, strict=False) if steps >= _ENOUGH_STEPS), None)


def _contexts_in(db: Connection, scope: Scope, among: list[int] | None) -> list[int] | None:
    """contents() filters by seat and by branch itself. The other filters choose whole contexts."""
    if scope.machine is scope.runtime is scope.repository is None:
        return among
    query = f"select distinct context_key from charges({RANGE}) where {replace(scope, branch=None).filters}"
    keys = {row.context_key for row in db.execute(query, scope.parameters)}
    return list(keys if among is None else keys.intersection(among))


def _show(rows: Sequence[Any], clients: Clients, limit: int | None) -> None:
    lines = [
        _ContentLine(group_of(row, clients), _name(row), row.tokens, row.carried_tokens, row.cost_usd) for row in rows
    ]
    total = _sum("Total", lines)

    def share(cost_usd: float) -> str:
        return words.percent(words.ratio(cost_usd, total.cost_usd))

    def cells(line: _ContentLine) -> list[str]:
        sizes = words.tokens(line.tokens), words.tokens(line.carried_tokens)
        cost = words.spent(line.cost_usd, 2) if total.cost_usd else "unpriced"
        return [line.group, line.name, *sizes, share(line.cost_usd), cost]

    if total.cost_usd:
        costs = [(sum(line.cost_usd for line in lines if line.group == group), group) for group in GROUPS]
        dearest = [f"{group} {share(cost_usd)}" for cost_usd, group in sorted(costs, reverse=True) if cost_usd > 0]
        say(f"Input cost {words.usd(total.cost_usd)}. The largest shares: {words.listed(dearest[:3])}.")
        print()
    show_table(
        Table(
            ["Content", "Name", "Came in", "Carried", "Share", "Cost"],
            [*map(cells, with_others(lines, limit or _LINES_IN_A_TABLE, _sum))],
            names=2,
            total=cells(total),
            note="Tokens come in once, and every later step of their context carries them again. "
            "Output, search fees and models with no price are not in this cost.",
        )
    )


def _name(row: Any) -> str:
    if row.source == "boot" and not row.name:
        return row.detail or "not itemised"
    return f"{row.name} ({row.detail})" if row.name and row.detail else row.name or row.detail or ""


def _sum(title: str, lines: Sequence[_ContentLine]) -> _ContentLine:
    tokens, carried = sum(line.tokens for line in lines), sum(line.carried_tokens for line in lines)
    return _ContentLine(title, "", tokens, carried, sum(line.cost_usd for line in lines))
