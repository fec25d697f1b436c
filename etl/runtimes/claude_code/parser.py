"""Turns records into evidence. What a line yields depends on no other line."""

from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime, tzinfo
from pathlib import PurePosixPath

from seatmeter.etl import names
from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.evidence import Context, Evidence, MeterSighting
from seatmeter.etl.names import clean
from seatmeter.etl.runtimes.claude_code import agents, triggers
from seatmeter.etl.runtimes.claude_code.limits import limit_hit
from seatmeter.etl.runtimes.claude_code.records import Block, Message, Record, ToolResult, text_of
from seatmeter.etl.runtimes.claude_code.responses import Responses

SIDECAR_SUFFIX = ".meta.json"

_EARLIEST = datetime(2023, 1, 1, tzinfo=UTC)
_LATEST = datetime(2100, 1, 1, tzinfo=UTC)
_NESTED, _IN_SUBAGENT, _FORKED = 4, 2, 1


class Unusable(Exception):
    """The record should have given a step or a trigger, but lacks a sane time or its usage."""


class Parser:
    def __init__(self, machine: str, known_actions: Iterable[str], zone: tzinfo) -> None:
        self.evidence = Evidence(machine)
        self._responses = Responses(Shell(known_actions), self._agent_call)
        self._zone = zone
        self._file_session = self._file_agent = ""
        self._handlers: dict[str | None, Callable[[Record], None]] = {
            "assistant": self._assistant,
            "user": self._user,
            "progress": self._progress,
            "system": self._system,
            "attachment": self._queued,
            "queue-operation": self._queued,
            "custom-title": self._title,
            "agent-name": self._title,
            "agent-setting": self._session_fact,
            "session-owner": self._session_fact,
            "cost-state": self._session_fact,
            "seatmeter-reading": self._reading,
        }

    def take_evidence(self) -> Evidence:
        taken, self.evidence = self.evidence, Evidence(self.evidence.machine)
        return taken

    def open(self, path: str) -> None:
        """Notes the ids in a file's path, which serve only for lines that carry none."""
        parts = PurePosixPath(path).parts
        name = parts[-1].removesuffix(".jsonl").removesuffix(SIDECAR_SUFFIX)
        self._file_agent = name.removeprefix("agent-") if name.startswith("agent-") else ""
        self._file_session = parts[parts.index("subagents", 1) - 1] if "subagents" in parts[1:] else name

    def add_all(self, records: Sequence[Record]) -> datetime | None:
        """Returns the last sane time among them. Adding a record again changes nothing."""
        handlers = self._handlers
        for record in records:
            if record.parentUuid is None and record.timestamp and not record.subtype:
                self._note_root(self._context(record), record.timestamp)
            if record.type in handlers:
                handlers[record.type](record)
            elif record.message and record.message.usage:
                # Whatever its type says, usage was paid for.
                self._assistant(record)
        times = (record.timestamp for record in reversed(records))
        return next((at for at in times if at and _EARLIEST < at < _LATEST), None)

    def add_sidecar(self, content: bytes) -> None:
        main_key = names.context_key(clean(self._file_session), "")
        self.evidence.agent_reports.add(agents.from_sidecar(main_key, self._file_agent, content))

    def _context(self, record: Record) -> Context:
        agent = record.agentId or ((self._file_agent or "sidechain") if record.isSidechain else "")
        ids = record.sessionId or self._file_session, agent
        context = self.evidence.contexts.get(ids)
        if context is None:
            session_id, agent_id = map(clean, ids)
            context = Context(names.context_key(session_id, agent_id), session_id, agent_id)
            self.evidence.contexts[ids] = context
        return context

    def _place(self, record: Record) -> tuple[Context, datetime]:
        """The context and time of a user or assistant line, after noting what it says of that context."""
        at = _time(record)
        context = self._context(record)
        first = context.cwd
        if (first is None or at <= first[0]) and record.cwd:
            seen = at, clean(record.cwd)
            context.cwd = min(first, seen) if first else seen
        if not record.parentUuid:
            self._note_root(context, at)
        if record.agentName and record.teamName:
            context.facts.update((("teammate", clean(record.agentName)), ("team", clean(record.teamName))))
        return context, at

    def _note_root(self, context: Context, at: datetime) -> None:
        """A line with no parent shows that no history is missing before it."""
        if _EARLIEST < at < (context.root_at or _LATEST):
            context.root_at = at

    def _assistant(self, record: Record, remoteness: int = 0) -> None:
        message = record.message
        if message and message.model == "<synthetic>":
            return self._synthetic(record, message)
        if not message or not message.usage:
            raise Unusable
        context, at = self._place(record)
        if context.agent_id:
            remoteness += _IN_SUBAGENT
            if record.attributionAgent:
                context.facts.add(("attribution", clean(record.attributionAgent)))
        if record.forkedFrom:
            remoteness += _FORKED
        self._responses.add(context, at, remoteness, record, message, message.usage)

    def _agent_call(self, context: Context, at: datetime, call: Block) -> None:
        self.evidence.agent_reports.add(agents.from_call(context.key, at, call))

    def _synthetic(self, record: Record, message: Message) -> None:
        if record.error == "rate_limit":
            context, at = self._place(record)
            limit_type, resets_at = limit_hit(record, text_of(message.content), at, self._zone)
            self.evidence.meter_sightings.add(
                MeterSighting(context.key, self.evidence.machine, at, "limit_hit", limit_type, None, resets_at)
            )

    def _user(self, record: Record) -> None:
        content = record.message.content if record.message else None
        result, answer = record.toolUseResult, None
        for block in content if isinstance(content, list) else ():
            if block.type == "tool_result":
                answer = block
        if isinstance(result, ToolResult) and agents.is_of_an_agent(result):
            context, at = self._place(record)
            call_id = answer.tool_use_id if answer else None
            self.evidence.agent_reports.add(agents.from_result(context.key, at, result, call_id))
        if answer or result is not None or content is None:
            return
        context, at = self._place(record)
        text = text_of(content)
        trigger = triggers.trigger_of(record, text, bool(context.agent_id))
        if trigger:
            context.events.add((at, trigger))
        if trigger == "task_notification":
            self.evidence.agent_reports.update(agents.from_notifications(context.key, at, text))
        elif context.agent_id:
            if text == "Warmup":
                context.facts.add(("warmup", ""))
        elif trigger and (seat := triggers.openrig_identity(text)):
            seat = clean(seat)
            context.facts.add(("openrig_prompt", names.openrig_seat(seat) or seat))

    def _progress(self, record: Record) -> None:
        data = record.data
        if not data or not data.agentId or not isinstance(nested := data.message, Record):
            return
        nested.sessionId, nested.agentId, nested.cwd = record.sessionId, data.agentId, record.cwd
        nested.forkedFrom, nested.version = record.forkedFrom, record.version
        nested.timestamp = nested.timestamp or record.timestamp
        self.evidence.agent_reports.add(
            agents.from_progress(self._context(record).key, data.agentId, record.parentToolUseID)
        )
        if nested.type == "assistant":
            self._assistant(nested, _NESTED)
        elif nested.type == "user":
            self._user(nested)

    def _system(self, record: Record) -> None:
        if record.subtype == "compact_boundary":
            self._context(record).events.add((_time(record), "compaction"))

    def _queued(self, record: Record) -> None:
        text = text_of(record.attachment.prompt if record.attachment else record.content)
        if agents.NOTIFICATION in text:
            reports = agents.from_notifications(self._context(record).key, _time(record), text)
            self.evidence.agent_reports.update(reports)

    def _title(self, record: Record) -> None:
        title = clean(record.customTitle or record.agentName or "")
        if seat := names.openrig_seat(title):
            self._context(record).facts.add(("openrig_title", seat))
        if title and names.is_a_name(title):
            self._context(record).facts.add(("title", title))

    def _session_fact(self, record: Record) -> None:
        context = self._context(record)
        if record.agentSetting:
            context.facts.add(("agent_setting", clean(record.agentSetting)))
        if record.accountUuid:
            context.facts.add(("account", clean(record.accountUuid)))
        if record.totalCostUSD is not None:
            context.claimed_cost = max(context.claimed_cost or 0, record.totalCostUSD)

    def _reading(self, record: Record) -> None:
        key, machine = names.context_key(clean(record.sessionId or ""), ""), self.evidence.machine
        for limit, reading in (record.rate_limits or {}).items():
            if reading and reading.used_percentage is not None:
                resets_at = datetime.fromtimestamp(reading.resets_at, UTC) if reading.resets_at else None
                self.evidence.meter_sightings.add(
                    MeterSighting(
                        key,
                        machine,
                        _time(record),
                        "statusline",
                        clean(limit),
                        reading.used_percentage,
                        resets_at,
                    )
                )


def _time(record: Record) -> datetime:
    at = record.timestamp
    if at is None or not _EARLIEST < at < _LATEST:
        raise Unusable
    return at
