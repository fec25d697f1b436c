"""Turns a rollout's lines into evidence. A line means little alone, so the parser carries a state along the file."""

import os
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any, Literal

from seatmeter.etl.classify import openrig
from seatmeter.etl.evidence import AgentReport, Context, Event, Evidence, MeterSighting, StepMark
from seatmeter.etl.files import ReadPosition
from seatmeter.etl.names import clean, clean_label
from seatmeter.etl.runtimes.codex import calls, intake, meter, steps, threads
from seatmeter.etl.runtimes.codex.records import LINES, Line, Payload, TokenUsage, TurnError, text_of
from seatmeter.etl.runtimes.codex.state import MeterValue, RolloutThread, dump, load
from seatmeter.etl.runtimes.runtime import EARLIEST, LATEST, TeamRules, sane_time

_REPLAY_PAUSE = timedelta(seconds=1)
_MOST_OPEN_CALLS = 200
_MOST_ACTIONS = 200
# So many lines of kinds that we don't know, with no step among them, mean that the format has changed.
_MOST_UNKNOWN_LINES = 30


class RolloutParser:
    decoder = LINES

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._position = position
        self._evidence = evidence
        self._shell = rules.shell
        self._state = load(position.state)
        self._time: datetime | None = None
        self._context: Context
        self._thread: RolloutThread
        if thread := self._state.thread:
            self._thread, self._context = thread, evidence.context(thread.session_id, thread.agent_id)

    def add(self, line: Line) -> None:
        payload, state = line.payload, self._state
        self._time = line.timestamp
        if payload is None:
            return self._unknown_line()
        if not state.thread and self._open(line.type, payload):
            return
        if state.replayed_at and self._time:
            # A replay is written all at once. With no turn ids to go by, the first pause ends it.
            state.replaying = self._time - state.replayed_at <= _REPLAY_PAUSE
            state.replayed_at = self._time if state.replaying else None
        handlers = _REPLAY_HANDLERS if state.replaying else _HANDLERS
        if handler := handlers.get((line.type, payload.type)):
            handler(self, payload)
        elif line.type != "event_msg" and not state.replaying:
            self._unknown_line()

    def finish(self) -> str:
        return dump(self._state)

    # The thread, its turns and their settings.

    def _open(self, type: str | None, meta: Payload) -> bool:
        """Starts on a file, and returns whether this is its opening line. If that was lost, the name has the id."""
        state, path = self._state, self._position.path
        named = threads.id_in_name(path)
        is_parents = self._position.skipped_lines and named and named != meta.id
        is_opening = type == "session_meta" and not is_parents
        meta = meta if is_opening else Payload()
        at = self._time if self._time and EARLIEST < self._time < LATEST else None
        id = clean(meta.id or named or os.path.basename(path).partition(".")[0])
        self._thread, self._context = threads.open_thread(meta, id, at if is_opening else None, self._evidence)
        state.thread = self._thread
        state.branch = clean(meta.git.branch or "") if meta.git else ""
        state.inheriting = bool(meta.forked_from_id or meta.history_base)
        state.replaying = self._thread.is_fork and not meta.history_base
        state.replayed_at = at if state.replaying else None
        self._thread.is_fork |= not is_opening
        state.booting = not meta.history_base
        if state.booting and meta.base_instructions:
            state.base_instruction_chars = len(meta.base_instructions.text or "")
            intake.take_in(state, state.base_instruction_chars, intake.SYSTEM_PROMPT)
        return is_opening

    def _resumed(self, meta: Payload) -> None:
        if meta.id == self._thread.id and meta.git and meta.git.branch:
            self._state.branch = clean(meta.git.branch)

    def _turn_started(self, turn: Payload) -> None:
        state = self._state
        state.turn_id, state.has_turns = clean(turn.turn_id or ""), True
        if self._thread.is_fork and (replayed := threads.is_before(state.turn_id, self._thread.id)) is not None:
            state.replaying, state.replayed_at = replayed, None
            state.inheriting |= replayed
        if state.response:
            # It was cut off before it had a usage line, so the next step is the first to pay for its intake.
            state.intake, state.response = state.response.intake + state.intake, None
        state.turn_has_trigger = state.turn_calls_model = state.turn_has_step = False
        state.step_before_its_calls, state.skill = None, ""

    def _turn_context(self, turn: Payload) -> None:
        state = self._state
        if turn.turn_id and clean(turn.turn_id) != state.turn_id:
            self._turn_started(turn)
        state.model, state.turn_effort = clean_label(turn.model) or state.model, clean_label(turn.effort)
        state.turn_calls_model, state.step_before_its_calls = True, None
        if turn.cwd and not state.replaying:
            self._context.note("cwd", turn.cwd, sane_time(self._time))

    def _turn_complete(self, turn: Payload) -> None:
        state = self._state
        if isinstance(turn.error, TurnError) and turn.error.codex_error_info == "usage_limit_exceeded":
            self._note_meter("limit_hit", meter.limit_hit(sane_time(self._time), state.meter))
        elif state.turn_calls_model and state.response and not state.turn_has_step and not turn.error:
            self._position.note_drift("steps", sane_time(self._time))

    def _settings_applied(self, event: Payload) -> None:
        if event.thread_settings:
            self._state.service_tier = clean_label(event.thread_settings.service_tier)

    def _configuration_update(self, item: Payload) -> None:
        if item.reasoning:
            self._state.configured_effort = clean_label(item.reasoning.effort)

    # What wakes the thread.

    def _user_message(self, event: Payload) -> None:
        self._prompt(event.message or "")

    def _item_completed(self, event: Payload) -> None:
        if not (item := event.item):
            return
        if item.type == "UserMessage":
            self._prompt(text_of(item.content))
        elif item.type == "SubAgentActivity" and item.kind == "started":
            self._spawned(item.agent_thread_id, item.id)
        elif item.type == "McpToolCall":
            calls.note_server(self._state, item.server)

    def _prompt(self, text: str) -> None:
        state, text = self._state, text[:5000].lstrip()
        if not state.has_turns:
            state.turn_has_trigger, state.step_before_its_calls, state.skill = False, None, ""
        if self._thread.agent_id:
            return self._wake("agent_message")
        seat = openrig.identity(text)
        self._wake(openrig.trigger(text) or ("script" if self._thread.by_script else "human"))
        if seat := seat or openrig.addressee(text):
            self._context.note("openrig_prompt", seat, self._time)

    def _agent_metadata(self, metadata: Payload) -> None:
        self._state.next_message_wakes = bool(metadata.trigger_turn)

    def _agent_message(self, item: Payload) -> None:
        state = self._state
        wakes, state.next_message_wakes = state.next_message_wakes, False
        is_task = wakes and self._thread.agent_id
        intake.take_in(state, len(text_of(item.content)), intake.PROMPT if is_task else intake.SUBAGENT_REPORT)
        if wakes:
            self._wake("agent_message")

    def _wake(self, trigger: str) -> None:
        """Only a turn's first prompt is a wake-up."""
        state = self._state
        if not state.turn_has_trigger:
            is_spawn = self._thread.agent_id and not state.has_woken and not self._thread.continues
            self._evidence.events.add(Event(self._context.key, sane_time(self._time), "spawn" if is_spawn else trigger))
            state.turn_has_trigger = state.has_woken = True

    # What goes into the context, and what the model puts out.

    def _message(self, item: Payload) -> None:
        if item.role == "assistant":
            chars = len(text_of(item.content))
            self._output(set(), chars, chars)
        else:
            intake.take_in_message(self._state, item)

    def _tools(self, item: Payload) -> None:
        intake.take_in_tools(self._state, item.tools)

    def _reasoning(self, _: Payload) -> None:
        self._output(set(), 0, 0)

    def _call(self, item: Payload) -> None:
        state = self._state
        actions, call = calls.read_call(item, self._shell, state)
        if item.call_id:
            _remember(state.calls, item.call_id[:200], call)
        text = item.arguments if isinstance(item.arguments, str) else item.input
        self._output(actions, 0, len(text or ""))

    def _output(self, actions: set[str], reply_chars: int, output_chars: int) -> None:
        state = self._state
        state.inheriting = False
        if not state.turn_has_trigger:
            self._wake("unknown")
        if step := state.step_before_its_calls:
            state.step_before_its_calls = steps.with_later_output(step, actions, reply_chars, output_chars)
            self._evidence.sightings.append(state.step_before_its_calls)
            return
        response = state.response or steps.open_response(state)
        if len(response.actions) < _MOST_ACTIONS:
            response.actions |= actions
        response.reply_chars += reply_chars
        response.output_chars += output_chars

    def _command_ended(self, event: Payload) -> None:
        if event.exit_code and (call := self._state.calls.get(event.call_id or "")):
            call.failed = True

    def _server_answered(self, event: Payload) -> None:
        if event.invocation:
            calls.note_server(self._state, event.invocation.server)

    def _result(self, item: Payload) -> None:
        state, text = self._state, text_of(item.output)
        call = state.calls.pop((item.call_id or "")[:200], None)
        intake.take_in(state, len(text) + len(item.tools), call.label if call else intake.OTHER)
        if not call:
            return
        if call.commits or call.opens_pull_request or call.names_branch:
            at, call_id = sane_time(self._time), clean(f"{self._thread.id}/{item.call_id}")
            self._evidence.work_events.update(calls.read_work(self._context.key, at, call_id, call, text, state))
        if process := calls.still_running(text):
            _remember(state.running, process, call)

    def _replayed_item(self, item: Payload) -> None:
        """A fork's first step takes in its ancestors' boot and history, though it didn't pay to make them."""
        state = self._state
        state.booting &= item.type == "message" and item.role != "assistant"
        if state.booting:
            intake.take_in_message(state, item)
        else:
            intake.take_in(state, len(text_of(item.output or item.content)), intake.OTHER)

    def _subagent_event(self, event: Payload) -> None:
        if event.new_thread_id or event.kind == "started":
            self._spawned(event.new_thread_id or event.agent_thread_id, event.call_id or event.event_id)

    def _spawned(self, thread_id: str | None, call_id: str | None) -> None:
        """With this, a subagent whose own file is missing shows as a gap."""
        if thread_id:
            call = self._state.calls.get(call_id or "")
            agent_type = (call and call.agent_type) or "default"
            self._evidence.agent_reports.add(
                AgentReport(self._context.key, "progress", clean(thread_id), None, sane_time(self._time), agent_type)
            )

    # Usage.

    def _usage_record(self, record: Payload) -> None:
        if record.thread_id and clean(record.thread_id) != self._thread.id:
            return
        if usage := self._usable(record.usage):
            counts = steps.counts_of(usage)
            self._step(clean(record.response_id or f"{self._time} {counts}"), usage, record.model, is_reading=False)
            self._state.last_record = counts

    def _token_count(self, event: Payload) -> None:
        state, counter = self._state, event.info
        if event.rate_limits:
            for value in meter.changed_values(event.rate_limits, sane_time(self._time), state.meter):
                self._note_meter("transcript", value)
        if not counter:
            return
        total = counter.total_token_usage
        if not (usage := self._usable(counter.last_token_usage if total else None)) or not total:
            return
        id = steps.reading_id(total)
        is_repeat, state.last_reading = id == state.last_reading, id
        if state.inheriting:
            # In a reverted thread such a reading is a step of the thread's own first file, and must stay one.
            if not self._thread.continues:
                self._mark(id, "inherited")
        # Newer clients log each step twice, as a record and then as a reading.
        elif not is_repeat and steps.counts_of(usage) != state.last_record:
            self._step(id, usage, None, is_reading=True)

    def _replayed_count(self, event: Payload) -> None:
        if event.info and event.info.total_token_usage:
            self._state.last_reading = steps.reading_id(event.info.total_token_usage)

    def _usable(self, usage: TokenUsage | None) -> TokenUsage | None:
        if not usage or usage.input_tokens is None or usage.output_tokens is None:
            self._position.note_drift("usage", sane_time(self._time))
            return None
        return usage if usage.input_tokens or usage.output_tokens else None

    def _step(self, id: str, usage: TokenUsage, model: str | None, is_reading: bool) -> None:
        state, at = self._state, sane_time(self._time)
        output_follows = not state.has_turns and not state.response
        model = clean_label(model) or state.model or "unknown"
        step = steps.close_response(state, self._thread, self._context.key, at, id, usage, model)
        step.is_reading = is_reading
        self._evidence.sightings.append(step)
        state.step_before_its_calls = step if output_follows else None
        state.turn_has_step, state.unknown_lines, state.unknown_since = True, 0, None

    def _compacted(self, compaction: Payload) -> None:
        intake.take_in_summary(self._state, compaction)
        if not self._state.replaying:
            self._evidence.events.add(Event(self._context.key, sane_time(self._time), "compaction"))
            if compaction.compaction_response_id:
                self._mark(clean(compaction.compaction_response_id), "compaction")

    def _mark(self, id: str, mark: Literal["compaction", "inherited"]) -> None:
        self._evidence.step_marks.add(StepMark(self._context.key, steps.step_key(self._thread, id), mark))

    def _note_meter(self, source: Literal["transcript", "limit_hit"], value: MeterValue) -> None:
        evidence = self._evidence
        evidence.meter_sightings.add(
            MeterSighting(
                context_key=self._context.key,
                machine=evidence.machine,
                runtime=evidence.runtime,
                at=value.at,
                source=source,
                limit_type=value.limit_type,
                used_percent=value.used_percent if source == "transcript" else None,
                resets_at=value.resets_at,
                login=self._thread.login,
                limit_name=value.limit_name,
            )
        )

    def _unknown_line(self) -> None:
        state, at = self._state, self._time
        if at and EARLIEST < at < LATEST:
            state.unknown_lines, state.unknown_since = state.unknown_lines + 1, state.unknown_since or at
            if state.unknown_lines >= _MOST_UNKNOWN_LINES:
                self._position.note_drift("steps", state.unknown_since)
                self._position.note_drift("steps", at)

    def _ignore(self, _: Payload) -> None:
        pass


def _remember(waiting: dict[str, Any], key: str, value: Any) -> None:
    """An interrupted call never gets its result, so the oldest makes way."""
    waiting[key] = value
    if len(waiting) > _MOST_OPEN_CALLS:
        del waiting[next(iter(waiting))]


_Handlers = dict[tuple[str | None, str | None], Callable[[RolloutParser, Payload], None]]
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_RESULTS = ("function_call_output", "custom_tool_call_output", "tool_search_output")

# Lines by their type and their payload's type. These count in a replay too, since they set what the fork starts with.
_SETTINGS: _Handlers = {
    ("event_msg", "task_started"): RolloutParser._turn_started,
    ("turn_context", None): RolloutParser._turn_context,
    ("event_msg", "thread_settings_applied"): RolloutParser._settings_applied,
    ("response_item", "configuration_update"): RolloutParser._configuration_update,
    ("response_item", "additional_tools"): RolloutParser._tools,
    ("compacted", None): RolloutParser._compacted,
}
_REPLAY_HANDLERS: _Handlers = {
    **_SETTINGS,
    **{("response_item", type): RolloutParser._replayed_item for type in ("message", *_RESULTS)},
    ("event_msg", "token_count"): RolloutParser._replayed_count,
}
_HANDLERS: _Handlers = {
    **_SETTINGS,
    **{("response_item", type): RolloutParser._call for type in _CALLS},
    **{("response_item", type): RolloutParser._result for type in _RESULTS},
    ("response_item", "message"): RolloutParser._message,
    ("response_item", "reasoning"): RolloutParser._reasoning,
    ("response_item", "agent_message"): RolloutParser._agent_message,
    ("inter_agent_communication_metadata", None): RolloutParser._agent_metadata,
    ("token_usage_record", None): RolloutParser._usage_record,
    ("session_meta", None): RolloutParser._resumed,
    ("world_state", None): RolloutParser._ignore,
    ("event_msg", "token_count"): RolloutParser._token_count,
    ("event_msg", "user_message"): RolloutParser._user_message,
    ("event_msg", "item_completed"): RolloutParser._item_completed,
    ("event_msg", "task_complete"): RolloutParser._turn_complete,
    ("event_msg", "exec_command_end"): RolloutParser._command_ended,
    ("event_msg", "mcp_tool_call_end"): RolloutParser._server_answered,
    ("event_msg", "collab_agent_spawn_end"): RolloutParser._subagent_event,
    ("event_msg", "sub_agent_activity"): RolloutParser._subagent_event,
}
