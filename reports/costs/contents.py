"""What filled the contexts, and what it cost to carry."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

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
    **dict.fromkeys(["whole file", "part of a file", "cat", "sed", "nl", "head", "tail", "Get-Content"], "files read"),
    **dict.fromkeys(["grep", "rg", "find", "git grep", "Select-String", "Get-ChildItem"], "searches"),
}


def group_of(piece: Any, clients: Clients) -> str:
    """`piece` is a row with a source, a name and a detail."""
    if piece.source != "tool_result":
        return _GROUP_OF_SOURCE[piece.source]
    if piece.detail:
        return _GROUP_OF_DETAIL.get(piece.detail, "shell output")
    return clients.group_of_tool.get(piece.name, "other tools")


def piece_name(piece: Any, group: str) -> str:
    """Such as "Boot: system prompt" or "Read: whole file"."""
    if piece.source == "tool_result":
        return f"{piece.name}: {piece.detail}" if piece.detail else f"{piece.name or 'Other'} results"
    name = f"{piece.name} ({piece.detail})" if piece.name and piece.detail else piece.name
    return ": ".join(filter(None, [group.capitalize(), name]))


@dataclass(frozen=True)
class Content:
    """`tokens` came in during the period. `carried_tokens` are summed over its steps, older pieces included."""

    seat: str
    source: str
    name: str | None
    detail: str | None
    tokens: int
    carried_tokens: int
    cost_usd: float
    group: str


def contents_in(db: Connection, period: Period, seat: str | None = None) -> list[Content]:
    """By seat and kind of piece, the dearest first."""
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
