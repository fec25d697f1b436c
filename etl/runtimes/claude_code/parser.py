"""Turns records into evidence. What a line yields depends on no other line."""

from collections.abc import Callable
from datetime import UTC, datetime

from seatmeter.etl import names
from seatmeter.etl.classify import openrig
from seatmeter.etl.evidence import Context, Event, Evidence, MeterSighting
from seatmeter.etl.files import ReadPosition
from seatmeter.etl.names import clean
from seatmeter.etl.runtimes.claude_code import agents, triggers
from seatmeter.etl.runtimes.claude_code.limits import limit_hit
from seatmeter.etl.runtimes.claude_code.records import RECORDS, Block, Message, Record, ToolResult, text_of
from seatmeter.etl.runtimes.claude_code.responses import Responses
from seatmeter.etl.runtimes.runtime import EARLIEST, LATEST, TeamRules, Unusable, sane_time

SIDECAR_SUFFIX = ".meta.json"

_NESTED, _IN_SUBAGENT, _FORKED = 4, 2, 1


class TranscriptParser:
    decoder = RECORDS

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self.evidence = evidence
        self._responses = Responses(rules.shell, self._agent_call)
        self._zone = rules.zone
        self._file_session, self._file_agent = agents.ids_in_path(position.path)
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

    def add(self, record: Record) -> None:
        at = record.timestamp
        if record.parentUuid is None and at and not record.subtype and EARLIEST < at < LATEST:
            self._context(record).note("root", "", at)
        if record.type in self._handlers:
            self._handlers[record.type](record)
        elif record.message and record.message.usage:
            # Whatever its type says, usage was paid for.
            self._assistant(record)

    def finish(self) -> str:
        self.evidence.sightings += self._responses.sightings()
        return ""

    def _context(self, record: Record) -> Context:
        agent = record.agentId or ((self._file_agent or "sidechain") if record.isSidechain else "")
        return self.evidence.context(record.sessionId or self._file_session, agent)

    def _place(self, record: Record) -> tuple[Context, datetime]:
        at = sane_time(record.timestamp)
        context = self._context(record)
        if record.cwd:
            context.note("cwd", record.cwd, at)
        if not record.parentUuid:
            context.note("root", "", at)
        if record.agentName and record.teamName:
            context.note("teammate", record.agentName)
            context.note("team", record.teamName)
        return context, at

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
                context.note("attribution", clean(record.attributionAgent))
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
                MeterSighting(
                    context.key,
                    self.evidence.machine,
                    self.evidence.runtime,
                    at,
                    "limit_hit",
                    limit_type,
                    None,
                    resets_at,
                )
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
            self.evidence.events.add(Event(context.key, at, trigger))
        if trigger == "task_notification":
            self.evidence.agent_reports.update(agents.from_notifications(context.key, at, text))
        elif context.agent_id:
            if text == "Warmup":
                context.note("warmup", "")
        elif trigger and (seat := openrig.identity(text)):
            context.note("openrig_prompt", seat)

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
            self.evidence.events.add(Event(self._context(record).key, sane_time(record.timestamp), "compaction"))

    def _queued(self, record: Record) -> None:
        text = text_of(record.attachment.prompt if record.attachment else record.content)
        if agents.NOTIFICATION in text:
            reports = agents.from_notifications(self._context(record).key, sane_time(record.timestamp), text)
            self.evidence.agent_reports.update(reports)

    def _title(self, record: Record) -> None:
        title = clean(record.customTitle or record.agentName or "")
        if seat := openrig.seat(title):
            self._context(record).note("openrig_title", seat)
        if title and names.is_a_name(title):
            self._context(record).note("title", title)

    def _session_fact(self, record: Record) -> None:
        context = self._context(record)
        if record.agentSetting:
            context.note("agent_setting", clean(record.agentSetting))
        if record.accountUuid:
            context.note("account", clean(record.accountUuid))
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
                        self.evidence.runtime,
                        sane_time(record.timestamp),
                        "statusline",
                        clean(limit),
                        reading.used_percentage,
                        resets_at,
                    )
                )
