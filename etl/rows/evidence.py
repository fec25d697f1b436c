"""Rows of evidence on their way to Postgres, the same for every runtime. Fields are named as their columns are."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from msgspec import Struct

from seatmeter.etl.rows.names import clean, context_key

# The details of a piece of intake.
WHOLE_FILE, PART_OF_A_FILE, MCP_SERVER = "whole file", "part of a file", "MCP server"

IntakeSource = Literal["boot", "summary", "prompt", "skill", "tool_result", "other"]


class Sighting(Struct, gc=False):
    """One sight of a model's response. `input_tokens` leaves out cache reads and writes; `prompt_tokens` has all."""

    context_key: int
    step_key: int
    at: datetime
    message_id: str
    model: str
    output_tokens: int = 0
    prompt_tokens: int = 0
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    searches: int = 0
    fast: bool = False
    us_only: bool = False
    extra_calls: str = ""
    remoteness: int = 0
    effort: str = ""
    version: str = ""
    branch: str = ""
    skill: str = ""
    login: str = ""
    intake: str = ""
    # Sorted, and joined by commas.
    actions: str = ""
    reply_chars: int = 0
    output_chars: int = 0
    finished: bool = False
    miss_reason: str = ""
    is_reading: bool = False
    implicit_cache: bool = False


class Row(Struct, frozen=True, gc=False):
    context_key: int


class Event(Row, frozen=True):
    at: datetime
    kind: str


class ContextFact(Row, frozen=True):
    session_id: str
    agent_id: str
    machine: str
    runtime: str
    kind: str
    value: str
    at: datetime | None


class StepMark(Row, frozen=True):
    step_key: int
    mark: Literal["compaction", "inherited"]


class WorkEvent(Row, frozen=True):
    at: datetime
    kind: Literal["commit", "pull_request_opened", "pull_request_linked"]
    identity: str
    branch: str = ""
    pull_request: str | None = None


class AgentReport(Row, frozen=True):
    source: str
    agent_id: str | None = None
    call_id: str | None = None
    at: datetime | None = None
    agent_type: str | None = None
    teammate: str | None = None
    team: str | None = None
    tokens: int | None = None
    duration_ms: int | None = None


class MeterSighting(Row, frozen=True):
    machine: str
    runtime: str
    at: datetime
    source: Literal["statusline", "limit_hit", "transcript"]
    limit_type: str
    used_percent: float | None
    resets_at: datetime | None
    login: str = ""
    limit_name: str = ""


class Pending(Struct, frozen=True, gc=False):
    context_key: int | None = None
    session_id: str | None = None
    agent_id: str | None = None
    reread: bool = False
    since: datetime | None = None


class Context(Struct, gc=False):
    """What the lines read so far say about one context."""

    key: int
    session_id: str
    agent_id: str
    # Each (kind, value), with the earliest time at which it was seen, if its lines have times.
    facts: dict[tuple[str, str], datetime | None] = {}
    claimed_cost: float | None = None

    def note(self, kind: str, value: str = "", at: datetime | None = None) -> None:
        fact = kind, clean(value)
        known = self.facts.get(fact)
        if known is None or (at and at < known):
            self.facts[fact] = at


class TableRows(NamedTuple):
    name: str
    columns: tuple[str, ...]
    rows: Iterable[Struct]


class Evidence:
    """What one runtime's parsers found on one machine since the last commit."""

    def __init__(self, machine: str, runtime: str) -> None:
        self.machine = machine
        self.runtime = runtime
        self.clear()

    def clear(self) -> None:
        self.contexts: dict[tuple[str, str], Context] = {}
        self.sightings: list[Sighting] = []
        self.events: set[Event] = set()
        self.step_marks: set[StepMark] = set()
        self.work_events: set[WorkEvent] = set()
        self.agent_reports: set[AgentReport] = set()
        self.meter_sightings: set[MeterSighting] = set()

    def context(self, session_id: str, agent_id: str = "") -> Context:
        """The context with these ids. Asking for it is what makes it known to the database."""
        context = self.contexts.get((session_id, agent_id))
        if context is None:
            ids = clean(session_id), clean(agent_id)
            context = self.contexts[session_id, agent_id] = Context(context_key(*ids), *ids)
        return context

    def take_from(self, other: "Evidence") -> None:
        for ids, taken in other.contexts.items():
            context = self.context(*ids)
            for (kind, value), at in taken.facts.items():
                context.note(kind, value, at)
            if taken.claimed_cost is not None:
                context.claimed_cost = max(context.claimed_cost or 0, taken.claimed_cost)
        self.sightings += other.sightings
        self.events |= other.events
        self.step_marks |= other.step_marks
        self.work_events |= other.work_events
        self.agent_reports |= other.agent_reports
        self.meter_sightings |= other.meter_sightings
        other.clear()

    def tables(self) -> list[TableRows]:
        return [
            TableRows("sighting", Sighting.__struct_fields__, self.sightings),
            TableRows("event", Event.__struct_fields__, self.events),
            TableRows("context_fact", ContextFact.__struct_fields__, list(self._facts())),
            TableRows("step_mark", StepMark.__struct_fields__, self.step_marks),
            TableRows("work_event", WorkEvent.__struct_fields__, self.work_events),
            TableRows("agent_report", AgentReport.__struct_fields__, self.agent_reports),
            TableRows("meter_sighting", MeterSighting.__struct_fields__, self.meter_sightings),
        ]

    def pending(self, reread: bool) -> TableRows:
        """What `derive` has to look at. A context with nothing new but facts needs only its labels redone."""
        since: dict[int, datetime] = {}
        timed: Iterable[Sighting | Event | WorkEvent] = chain(self.sightings, self.events, self.work_events)
        for row in timed:
            if row.context_key not in since or row.at < since[row.context_key]:
                since[row.context_key] = row.at
        marked = {mark.context_key for mark in self.step_marks}
        marks = [
            Pending(c.key, c.session_id, reread=reread)
            if reread or c.key in marked
            else Pending(c.key if c.key in since else None, c.session_id, since=since.get(c.key))
            for c in self.contexts.values()
        ]
        marks += {Pending(agent_id=report.agent_id) for report in self.agent_reports if report.agent_id}
        return TableRows("pending", Pending.__struct_fields__, marks)

    def _facts(self) -> Iterator[ContextFact]:
        for context in self.contexts.values():
            ids = context.key, context.session_id, context.agent_id, self.machine, self.runtime
            folders = [(at, value) for (kind, value), at in context.facts.items() if kind == "cwd" and at]
            # Only the first folder counts. Every context has this fact, even with no folder, which makes it known.
            at, folder = min(folders, default=(None, ""))
            yield ContextFact(*ids, "cwd", folder, at)
            if context.claimed_cost is not None:
                yield ContextFact(*ids, "claimed_cost", f"{context.claimed_cost:.6f}", None)
            for (kind, value), at in context.facts.items():
                if kind != "cwd":
                    yield ContextFact(*ids, kind, value, at)


@lru_cache(maxsize=4096)
def piece_label(source: IntakeSource, name: str = "", detail: str = "") -> str:
    """A line of a sighting's intake is a length, a tab and this label. Lines are joined by newlines."""
    return f"{source}\t{clean(name)}\t{clean(detail)}"


def label_without_names(label: str) -> str:
    """The label, less the name of a skill or a server."""
    source, _, detail = label.split("\t")
    return f"{source}\t\t{detail}" if source == "skill" or detail == MCP_SERVER else label
