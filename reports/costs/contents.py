"""What filled the contexts, and what it cost to carry."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from seatmeter.db.database import Connection, sql_file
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
_READS_A_FILE = {"Read", "whole file", "part of a file", "cat", "sed", "nl", "head", "tail"}
_SUBAGENTS = {"Task", "Agent", "TaskOutput", "spawn_agent", "wait_agent", "close_agent"}
_RUNS_SCRIPTS = {"exec", "wait", "write_stdin", "BashOutput"}
_SEARCHES = {"Grep", "Glob", "grep", "rg", "find", "git grep"}


def group_of(source: str, name: str | None, detail: str | None) -> str:
    if source != "tool_result":
        return _GROUP_OF_SOURCE[source]
    if detail == "MCP server":
        return "MCP results"
    if (detail or name) in _READS_A_FILE:
        return "files read"
    if (detail or name) in _SEARCHES:
        return "searches"
    if name in _SUBAGENTS:
        return "subagents' reports"
    # Of the other tools, only a shell has a detail: its program.
    return "shell output" if detail or name in _RUNS_SCRIPTS else "other tools"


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

    @property
    def group(self) -> str:
        return group_of(self.source, self.name, self.detail)


class Holding(NamedTuple):
    """The tokens that a context held at one step, by group."""

    at: datetime
    tokens: dict[str, float]


def contents_in(db: Connection, period: Period, seat: str | None = None) -> list[Content]:
    """By seat, machine and kind of piece, the dearest first."""
    rows = db.execute(sql_file("contents/by_seat"), [period.start, period.end, seat])
    return [Content(**row._asdict()) for row in rows]


def cost_by_group(contents: Iterable[Content]) -> dict[str, float]:
    """The dearest first."""
    sums: dict[str, float] = defaultdict(float)
    for content in contents:
        sums[content.group] += content.cost_usd
    return dict(sorted(sums.items(), key=lambda item: -item[1]))


def holdings_over_time(db: Connection, period: Period, context_key: int) -> list[Holding]:
    """One for each of the context's steps in the period."""
    rows = db.execute(sql_file("contents/of_one_context"), [period.start, period.end, context_key])
    holdings = []
    for _, cycle in groupby(rows, lambda row: row.cycle):
        held: dict[str, float] = {}
        for _, step in groupby(cycle, lambda row: row.position):
            pieces = list(step)
            older = pieces[0].context_tokens - sum(piece.tokens for piece in pieces)
            # Where the prompt shrank, everything older gave way in proportion.
            scale = older / (sum(held.values()) or 1)
            held = defaultdict(float, {group: tokens * scale for group, tokens in held.items()})
            for piece in pieces:
                held[group_of(piece.source, piece.name, piece.detail)] += piece.tokens
            if pieces[0].is_new:
                holdings.append(Holding(pieces[0].at, {group: held[group] for group in GROUPS if held[group] > 0}))
    return holdings
