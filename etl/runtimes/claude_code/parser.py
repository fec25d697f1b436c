"""Turns the records of a transcript into evidence."""

import re
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec import UNSET

from seatmeter.etl.classify import events, openrig
from seatmeter.etl.rows.evidence import Context, Evidence
from seatmeter.etl.rows.names import clean, context_key
from seatmeter.etl.rows.payers import KEY
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import Event, MeterSighting, piece_label
from seatmeter.etl.runtimes.claude_code import agents, intake, triggers, work
from seatmeter.etl.runtimes.claude_code.billing import billed_model, is_outside_any_plan, lacks_counts
from seatmeter.etl.runtimes.claude_code.drift import DriftWatch
from seatmeter.etl.runtimes.claude_code.limits import limit_hit
from seatmeter.etl.runtimes.claude_code.records import (
    RECORDS,
    Block,
    Fork,
    GitOperation,
    Message,
    Record,
    ToolResult,
    text_of,
)
from seatmeter.etl.runtimes.claude_code.responses import Responses
from seatmeter.etl.runtimes.claude_code.state import MOST_REMEMBERED, Call, FileState, Thread
from seatmeter.etl.runtimes.claude_code.titles import note_title
from seatmeter.etl.runtimes.parser_state import dump_state, load_state, remember
from seatmeter.etl.runtimes.runtime import EARLIEST, LATEST, TeamRules, Unusable, if_sane, sane_time

# How far a sighting is from the original. These add up.
_NESTED, _IN_SUBAGENT, _FORKED = 4, 2, 1
_COMMAND = re.compile(r"<command-name>([^<]{1,100})</command-name>")
_UNSEEN_CALL = Call(piece_label("tool_result"))


class TranscriptParser:
    decoder = RECORDS

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._position = position
        self._evidence = evidence
        self._zone = rules.zone
        self._state = load_state(position.state, FileState)
        self._login = self._state.login()
        self._responses = Responses(rules.shell, evidence)
        self._drift = DriftWatch(position, self._state)
        self._file_session, self._file_agent = agents.ids_in_path(position.path)
        # Most lines have the context and the folder of the line before.
        self._ids: tuple[str | None, str | None, bool] | None = None
        self._entered: tuple[Context, Thread]
        self._cwd: str | None = None
        self._cwd_at = LATEST

    def add(self, record: Record) -> None:
        if record.parent_tool_use_id is not UNSET and not record.sessionId:
            # Such a line has only a placeholder for its output, and would take its file's name for its session.
            return self._position.note_drift("output", self._position.modified_at)
        # A line with no parent shows that no history is missing before it.
        if record.parentUuid is None and not record.subtype and (at := if_sane(record.timestamp)):
            self._enter(record)[0].note("root", "", at)
        if handle := _HANDLERS.get(record.type):
            handle(self, record)
        elif record.message and record.message.usage:
            # Whatever its type says, usage was paid for.
            self._assistant(record)
        else:
            self._drift.unknown_line(record)

    def finish(self) -> str:
        self._responses.finish()
        return dump_state(self._state)

    def _enter(self, record: Record) -> tuple[Context, Thread]:
        ids = record.sessionId, record.agentId, not record.isSidechain
        if ids != self._ids:
            agent = record.agentId or ((self._file_agent or "sidechain") if record.isSidechain else "")
            context = self._evidence.context(record.sessionId or self._file_session, agent)
            # Putting it back makes it the last to be forgotten.
            thread = self._state.threads.pop(context.key, None) or Thread()
            remember(self._state.threads, context.key, thread, MOST_REMEMBERED)
            self._ids, self._entered, self._cwd = ids, (context, thread), None
        return self._entered

    def _enter_conversation(self, record: Record) -> tuple[Context, Thread, datetime]:
        """For a user or assistant line, after noting what it says of its context."""
        # This is sane_time(), written out to save a call on nearly every line.
        at = record.timestamp
        if at is None or not EARLIEST < at < LATEST:
            raise Unusable
        same = (record.sessionId, record.agentId, not record.isSidechain) == self._ids
        context, thread = self._entered if same else self._enter(record)
        if record.cwd and (record.cwd != self._cwd or at < self._cwd_at):
            context.note("cwd", record.cwd, at)
            self._cwd, self._cwd_at = record.cwd, at
        if not record.parentUuid:
            context.note("root", "", at)
        if record.gitBranch != thread.git_branch or record.cwd != thread.cwd:
            work.follow(context, thread, record)
        if record.agentName and record.teamName:
            context.note("teammate", record.agentName)
            context.note("team", record.teamName)
        return context, thread, at

    def _assistant(self, record: Record, remoteness: int = 0) -> None:
        message = record.message
        if message and message.model == "<synthetic>":
            return self._synthetic(record, message)
        if not message or not (usage := message.usage):
            if message and message.model:
                self._drift.response_without_usage(record)
            else:
                self._drift.unknown_line(record)
            raise Unusable
        context, thread, at = self._enter_conversation(record)
        self._state.unanswered = None
        some_missing = usage.input_tokens is UNSET or usage.output_tokens is UNSET
        if (some_missing or usage.cache_read_input_tokens is UNSET) and lacks_counts(usage, bool(message.stop_reason)):
            self._position.note_drift("usage", at)
        if context.agent_id:
            remoteness += _IN_SUBAGENT
            if record.attributionAgent:
                context.note("attribution", record.attributionAgent)
        if record.forkedFrom or record.requestSessionId:
            remoteness += self._note_fork(context, at, record)
        login = self._login
        if login and not remoteness and ("login", login) not in context.facts:
            # A subagent's file names no login, so its steps take the session's.
            context.note("login", login, at)
        if is_outside_any_plan(message, self._state.credential):
            login = KEY
        if record.requestedModel and record.requestedModel != message.model:
            message.model = billed_model(message.model, record.requestedModel)
        self._responses.add(context.key, thread, at, remoteness, login, record, message, usage)

    def _note_fork(self, context: Context, at: datetime, record: Record) -> int:
        marked = record.forkedFrom
        original = record.requestSessionId or (marked.sessionId if isinstance(marked, Fork) else marked)
        is_copy = bool(original and original != context.session_id)
        if original and is_copy and not context.agent_id:
            context.note("forked_from", original, at)
        return _FORKED if is_copy or marked else 0

    def _synthetic(self, record: Record, message: Message) -> None:
        self._state.unanswered = None
        if record.error == "rate_limit":
            context, thread, at = self._enter_conversation(record)
            hit = limit_hit(record, text_of(message.content), at, self._zone, thread.model)
            where = context.key, self._evidence.machine, self._evidence.runtime
            self._evidence.meter_sightings.add(
                MeterSighting(*where, at, "limit_hit", hit.limit_type, None, hit.resets_at, self._login, hit.limit_name)
            )

    def _user(self, record: Record) -> None:
        content = record.message.content if record.message else None
        if isinstance(content, list):
            is_one_result = len(content) == 1 and content[0].type == "tool_result"
            results = content if is_one_result else [block for block in content if block.type == "tool_result"]
            if results:
                return self._results(record, results, content)
        if record.toolUseResult is not None:
            self._results(record, [], [])
        elif content is not None:
            self._prompt(record, content)
        else:
            self._drift.user_line(record, answers_unseen_call=False)

    def _results(self, record: Record, results: list[Block], content: list[Block]) -> None:
        logged = record.toolUseResult if isinstance(record.toolUseResult, ToolResult) else None
        of_an_agent = logged is not None and agents.is_of_an_agent(logged)
        try:
            context, thread, at = self._enter_conversation(record)
        except Unusable:
            # Without its time, a plain result loses no figure.
            if of_an_agent:
                raise
            return
        for result in results:
            call_id = result.tool_use_id or ""
            call = thread.calls.pop(call_id, _UNSEEN_CALL)
            intake.add_result(thread, call_id, intake.length_of(result.content), call.label, bool(result.is_error))
            if call.skill and not result.is_error:
                thread.loading = [*thread.loading[-20:], call.skill]
            in_git = logged.gitOperation if logged else None
            if in_git or call.work:
                done = work.from_result(context.key, at, thread.place, call, result, in_git or GitOperation())
                self._evidence.work_events.update(done)
            if call.shows_an_item:
                self._evidence.events.update(events.of_result(context.key, at, text_of(result.content)))
            if call is _UNSEEN_CALL or self._state.unanswered:
                self._drift.user_line(record, call is _UNSEEN_CALL)
        if len(content) > len(results):
            intake.add(thread, intake.length_of(content), intake.PROMPT)
        if logged and of_an_agent:
            answered = results[-1].tool_use_id if results else None
            self._evidence.agent_reports.add(agents.from_result(context.key, at, logged, answered))

    def _prompt(self, record: Record, content: str | list[Block]) -> None:
        context, thread, at = self._enter_conversation(record)
        self._drift.user_line(record, answers_unseen_call=False)
        text = text_of(content)
        trigger = triggers.trigger_of(record, text, bool(context.agent_id), is_first=not thread.step_key)
        label = intake.OTHER
        if trigger:
            self._evidence.events.add(events.of_prompt(context.key, at, trigger, triggers.unwrapped(text)))
            command = _COMMAND.search(text, 0, 500) if text.startswith("<command-") else None
            # The command is a skill only if its text follows. The client runs others, such as /clear, by itself.
            label, thread.skill, thread.loading = intake.PROMPT, "", [intake.skill_name(command[1])] if command else []
        elif record.isCompactSummary:
            label = intake.SUMMARY
        elif text.startswith(triggers.LOCAL_OUTPUT):
            thread.loading = []
        elif thread.loading and not text.startswith("<system-reminder>"):
            thread.skill = thread.loading.pop(0)
            label = piece_label("skill", thread.skill)
        intake.add(thread, intake.length_of(content), label)

        if trigger == "task_notification":
            self._evidence.agent_reports.update(agents.from_notifications(context.key, at, text))
        elif context.agent_id:
            if text == "Warmup":
                context.note("warmup")
        elif trigger and (seat := openrig.identity(text)):
            context.note("openrig_prompt", seat, at)

    def _progress(self, record: Record) -> None:
        data = record.data
        if not data or not data.agentId or not isinstance(nested := data.message, Record):
            return
        nested.sessionId, nested.agentId, nested.cwd = record.sessionId, data.agentId, record.cwd
        nested.forkedFrom, nested.version, nested.gitBranch = record.forkedFrom, record.version, record.gitBranch
        nested.requestSessionId = nested.requestSessionId or record.requestSessionId
        nested.timestamp = nested.timestamp or record.timestamp
        parent = self._enter(record)[0]
        self._evidence.agent_reports.add(agents.from_progress(parent.key, data.agentId, record.parentToolUseID))
        if nested.type == "assistant":
            self._assistant(nested, _NESTED)
        elif nested.type == "user":
            self._user(nested)

    def _system(self, record: Record) -> None:
        if record.subtype == "compact_boundary":
            context, thread = self._enter(record)
            self._evidence.events.add(Event(context.key, sane_time(record.timestamp), "compaction"))
            intake.start_again(thread)
        elif record.microcompactMetadata:
            intake.clear_results(self._enter(record)[1], record.microcompactMetadata.compactedToolIds or [])

    def _attachment(self, record: Record) -> None:
        attachment = record.attachment
        if attachment and (record.rendered or attachment.prompt or intake.reaches_the_model(attachment)):
            intake.add_attachment(self._enter(record)[1], record, attachment)
            if attachment.prompt:
                self._queued(record)

    def _queued(self, record: Record) -> None:
        text = text_of(record.attachment.prompt if record.attachment else record.content)
        if agents.NOTIFICATION in text:
            reports = agents.from_notifications(self._enter(record)[0].key, sane_time(record.timestamp), text)
            self._evidence.agent_reports.update(reports)

    def _shape(self, record: Record) -> None:
        intake.set_shape(self._enter(record)[1], record.shape)

    def _route(self, record: Record) -> None:
        self._state.credential = clean(record.credential or "")
        self._login = self._state.login()

    def _owner(self, record: Record) -> None:
        if record.accountUuid:
            self._state.account = clean(record.accountUuid)
            self._login = self._state.login()
            self._enter(record)[0].note("account", record.accountUuid)

    def _title(self, record: Record) -> None:
        note_title(*self._enter(record), record)

    def _agent_setting(self, record: Record) -> None:
        # `claude agents` gives this name to every session that it starts, so it is no seat.
        if record.agentSetting and record.agentSetting != "claude":
            self._enter(record)[0].note("agent_setting", record.agentSetting)

    def _cost(self, record: Record) -> None:
        if record.totalCostUSD is not None:
            context = self._enter(record)[0]
            context.claimed_cost = max(context.claimed_cost or 0, record.totalCostUSD)

    def _link(self, record: Record) -> None:
        context, thread = self._enter(record)
        if at := if_sane(record.timestamp or thread.at):
            self._evidence.work_events.update(work.from_link(context.key, at, thread, record))

    def _worktree(self, record: Record) -> None:
        work.note_worktree(self._enter(record)[1], record.worktreeSession)

    def _reading(self, record: Record) -> None:
        where = context_key(clean(record.sessionId or ""), ""), self._evidence.machine, self._evidence.runtime
        for limit, reading in (record.rate_limits or {}).items():
            if reading and reading.used_percentage is not None:
                at = sane_time(record.timestamp)
                resets_at = datetime.fromtimestamp(reading.resets_at, UTC) if reading.resets_at else None
                self._evidence.meter_sightings.add(
                    MeterSighting(*where, at, "statusline", clean(limit), reading.used_percentage, resets_at)
                )


_HANDLERS: dict[str | None, Callable[[TranscriptParser, Record], None]] = {
    "assistant": TranscriptParser._assistant,
    "user": TranscriptParser._user,
    "progress": TranscriptParser._progress,
    "system": TranscriptParser._system,
    "attachment": TranscriptParser._attachment,
    "queue-operation": TranscriptParser._queued,
    "api-request-shape": TranscriptParser._shape,
    "api-request-route": TranscriptParser._route,
    "session-owner": TranscriptParser._owner,
    "custom-title": TranscriptParser._title,
    "agent-name": TranscriptParser._title,
    "agent-setting": TranscriptParser._agent_setting,
    "cost-state": TranscriptParser._cost,
    "pr-link": TranscriptParser._link,
    "worktree-state": TranscriptParser._worktree,
    "seatmeter-reading": TranscriptParser._reading,
}
