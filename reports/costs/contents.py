"""What filled the contexts, and what it cost to carry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.periods import Period

# The plain names under which readers see the pieces, in the order in which a stacked picture shows them.
GROUPS = (
    "boot",
    "summaries",
    "prompts",
    "skills",
    "files read",
    "searches",
    "shell output",
    "MCP results",
    "subagents' reports",
    "other tools",
    "own output",
    "other",
)

_GROUP_OF_SOURCE = {
    "boot": "boot",
    "summary": "summaries",
    "prompt": "prompts",
    "skill": "skills",
    "own_output": "own output",
    "other": "other",
}
# A result's detail is one of ours, or else the program that a shell ran.
_GROUP_OF_DETAIL = {
    "MCP server": "MCP results",
    **dict.fromkeys(["whole file", "part of a file", "cat", "sed", "nl", "head", "tail"], "files read"),
    **dict.fromkeys(["grep", "rg", "find", "git grep"], "searches"),
}


def group_of(piece: Any, clients: Clients) -> str:
    """`piece` is a row with a source, a name and a detail."""
    if piece.source != "tool_result":
        return _GROUP_OF_SOURCE[piece.source]
    if piece.detail:
        return _GROUP_OF_DETAIL.get(piece.detail, "shell output")
    return clients.group_of_tool.get(piece.name, "other tools")


@dataclass(frozen=True)
class Content:
    """`tokens` came in during the period. `carried_tokens` are summed over its steps, older pieces included."""

    seat: str
    machine: str
    source: str
    name: str | None
    detail: str | None
    tokens: int
    carried_tokens: int
    cost_usd: float
    group: str


class Holding(NamedTuple):
    """The tokens that a context held at one step, by group."""

    at: datetime
    tokens: dict[str, float]


def contents_in(db: Connection, period: Period, seat: str | None = None) -> list[Content]:
    """By seat, machine and kind of piece, the dearest first."""
    rows = db.execute(sql_file("contents/by_seat"), [period.start, period.end, seat])
    clients = read_clients(db)
    return [Content(**row._asdict(), group=group_of(row, clients)) for row in rows]


@contextmanager
def pieces_kept(db: Connection, period: Period) -> Iterator[None]:
    """Works out the period's pieces once. Within the block, content_pieces() on this connection only reads them."""
    span = [period.start, period.end]
    table = one(db, "select kept_pieces_table(%s, %s) as name", span).name
    db.execute(f"create table {table} as select * from pieces_from_steps(%s, %s, null, null, null)".encode(), span)
    yield
    db.execute(f"drop table {table}".encode())


def cost_by_group(contents: Iterable[Content]) -> dict[str, float]:
    """The dearest first."""
    sums: dict[str, float] = defaultdict(float)
    for content in contents:
        sums[content.group] += content.cost_usd
    return dict(sorted(sums.items(), key=lambda item: -item[1]))


def holdings_over_time(db: Connection, period: Period, context_key: int) -> list[Holding]:
    """One for each of the context's steps in the period."""
    rows = db.execute(sql_file("contents/of_one_context"), [period.start, period.end, context_key])
    clients, holdings = read_clients(db), []
    for _, cycle in groupby(rows, lambda row: row.cycle):
        held: dict[str, float] = {}
        for _, step in groupby(cycle, lambda row: row.position):
            pieces = list(step)
            older = pieces[0].context_tokens - sum(piece.tokens for piece in pieces)
            # Where the prompt shrank, everything older gave way in proportion.
            scale = older / (sum(held.values()) or 1)
            held = defaultdict(float, {group: tokens * scale for group, tokens in held.items()})
            for piece in pieces:
                held[group_of(piece, clients)] += piece.tokens
            if pieces[0].is_new:
                holdings.append(Holding(pieces[0].at, {group: held[group] for group in GROUPS if held[group] > 0}))
    return holdings
