"""Rows of evidence on their way to Postgres. Each list is in its table's column order."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from msgspec import Struct

from seatmeter.etl.runtimes.claude_code.billing import bill
from seatmeter.etl.runtimes.claude_code.records import Usage


class Sighting(Struct, gc=False):
    step_key: int
    at: datetime
    usage: Usage
    model: str
    message_id: str
    effort: str
    version: str
    miss_reason: str = ""
    reply_chars: int = 0
    finished: bool = False
    actions: set[str] = set()


class AgentReport(NamedTuple):
    context_key: int
    source: str
    agent_id: str | None = None
    call_id: str | None = None
    at: datetime | None = None
    agent_type: str | None = None
    teammate: str | None = None
    team: str | None = None
    tokens: int | None = None
    duration_ms: int | None = None


class MeterSighting(NamedTuple):
    context_key: int
    machine: str
    at: datetime
    source: str
    limit_type: str
    used_percent: float | None
    resets_at: datetime | None


class Context(Struct, gc=False):
    """What the lines read so far say about one context."""

    key: int
    session_id: str
    agent_id: str
    cwd: tuple[datetime, str] | None = None
    root_at: datetime | None = None
    claimed_cost: float | None = None
    facts: set[tuple[str, str]] = set()
    events: set[tuple[datetime, str]] = set()
    sightings: dict[tuple[str, int], Sighting] = {}


class Evidence:
    def __init__(self, machine: str) -> None:
        self.machine = machine
        self.contexts: dict[tuple[str, str], Context] = {}
        self.agent_reports: set[AgentReport] = set()
        self.meter_sightings: set[MeterSighting] = set()

    def tables(self) -> dict[str, Iterable[tuple[Any, ...]]]:
        contexts = self.contexts.values()
        return {
            "sighting": (
                (c.key, s.step_key, s.at, *bill(s.usage, s.model), s.reply_chars, remoteness, s.finished,
                 s.message_id, s.effort, s.version, s.miss_reason, ",".join(sorted(s.actions)))
                for c in contexts
                for (_, remoteness), s in c.sightings.items()
            ),
            "event": ((c.key, *event) for c in contexts for event in c.events),
            "context_fact": (
                (c.key, c.session_id, c.agent_id, self.machine, *fact) for c in contexts for fact in _facts(c)
            ),
            "agent_report": self.agent_reports,
            "meter_sighting": self.meter_sightings,
        }  # fmt: skip

    def pending(self) -> list[tuple[int | None, str | None, str | None]]:
        agents = {report.agent_id for report in self.agent_reports if report.agent_id}
        return [
            *((c.key if c.sightings or c.events else None, c.session_id, None) for c in self.contexts.values()),
            *((None, None, agent) for agent in agents),
        ]


def _facts(context: Context) -> Iterable[tuple[str, str, datetime | None]]:
    # Every context has this fact, even with no folder, since that is what makes it known.
    yield ("cwd", context.cwd[1], context.cwd[0]) if context.cwd else ("cwd", "", None)
    if context.root_at:
        yield "root", "", context.root_at
    if context.claimed_cost is not None:
        yield "claimed_cost", f"{context.claimed_cost:.6f}", None
    for kind, value in context.facts:
        yield kind, value, None
