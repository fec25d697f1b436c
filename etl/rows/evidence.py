"""Collects the rows that parsers find, until the loader commits them."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct

from seatmeter.etl.rows.names import clean, context_key
from seatmeter.etl.rows.tables import (
    EVIDENCE,
    AgentReport,
    ContextFact,
    Event,
    MeterSighting,
    Pending,
    Sighting,
    StepMark,
    WorkEvent,
)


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
        # The rows of each other table, but for the facts, which lie with their contexts.
        self.sets: dict[type[Struct], set[Any]] = {
            t.row: set() for t in EVIDENCE if t.row not in (Sighting, ContextFact)
        }
        self.events: set[Event] = self.sets[Event]
        self.step_marks: set[StepMark] = self.sets[StepMark]
        self.work_events: set[WorkEvent] = self.sets[WorkEvent]
        self.agent_reports: set[AgentReport] = self.sets[AgentReport]
        self.meter_sightings: set[MeterSighting] = self.sets[MeterSighting]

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
        for row, rows in self.sets.items():
            rows |= other.sets[row]
        other.clear()

    def tables(self) -> list[TableRows]:
        rows: dict[type[Struct], Iterable[Struct]] = {Sighting: self.sightings, ContextFact: list(self._facts())}
        return [TableRows(t.name, t.row.__struct_fields__, (rows | self.sets)[t.row]) for t in EVIDENCE]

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
