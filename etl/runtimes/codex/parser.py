"""Turns a rollout's lines into evidence. A line means little alone, so the parser carries a state along the file."""

from collections.abc import Callable
from datetime import timedelta

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.codex import items, turns, usage, wake_ups
from seatmeter.etl.runtimes.codex.records import LINES, Line, Payload
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.parser_state import dump_state
from seatmeter.etl.runtimes.runtime import TeamRules, if_sane

_REPLAY_PAUSE = timedelta(seconds=1)
# So many lines that may be a conversation in a form that we don't know, with no step among them, mean that the
# format has changed.
_MOST_UNKNOWN_LINES = 30


_Handlers = dict[tuple[str | None, str | None], Callable[[Scan, Payload], None]]
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call", "tool_search_call")
_RESULTS = ("function_call_output", "custom_tool_call_output", "tool_search_output")

# Lines by their type and their payload's type. These count in a replay too, since they set what the fork starts with.
_SETTINGS: _Handlers = {
    ("event_msg", "task_started"): turns.on_turn_started,
    ("turn_context", None): turns.on_turn_context,
    ("event_msg", "thread_settings_applied"): turns.on_settings_applied,
    ("response_item", "configuration_update"): turns.on_configuration_update,
    ("response_item", "additional_tools"): items.on_tools,
    ("compacted", None): usage.on_compacted,
}
_REPLAY_HANDLERS: _Handlers = {
    **_SETTINGS,
    **{("response_item", type): items.on_replayed_item for type in ("message", *_RESULTS)},
    ("event_msg", "token_count"): usage.on_replayed_count,
}
_HANDLERS: _Handlers = {
    **_SETTINGS,
    **{("response_item", type): items.on_call for type in _CALLS},
    **{("response_item", type): items.on_result for type in _RESULTS},
    ("response_item", "message"): items.on_message,
    ("response_item", "reasoning"): items.on_reasoning,
    ("response_item", "agent_message"): wake_ups.on_agent_message,
    ("inter_agent_communication_metadata", None): wake_ups.on_agent_metadata,
    ("token_usage_record", None): usage.on_usage_record,
    ("session_meta", None): turns.on_resumed,
    ("event_msg", "token_count"): usage.on_token_count,
    ("event_msg", "user_message"): wake_ups.on_user_message,
    ("event_msg", "item_completed"): items.on_item_completed,
    ("event_msg", "task_complete"): turns.on_turn_complete,
    ("event_msg", "exec_command_end"): items.on_command_ended,
    ("event_msg", "mcp_tool_call_end"): items.on_server_answered,
    ("event_msg", "collab_agent_spawn_end"): items.on_subagent_event,
    ("event_msg", "sub_agent_activity"): items.on_subagent_event,
}
_KNOWN_PAYLOADS = {payload_type for _, payload_type in _HANDLERS if payload_type}
# These hold no usage, whatever their payloads look like.
_IGNORED = (
    "event_msg",
    "world_state",
    "realtime_item",
    "security_risk_score",
    "id_allocation",
    "dynamic_tools_updated",
    "inter_agent_communication",
)


class RolloutParser:
    decoder = LINES

    def __init__(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> None:
        self._scan = Scan(position, evidence, rules.shell)

    def add(self, line: Line) -> None:
        scan = self._scan
        payload, state = line.payload, scan.state
        scan.time = line.timestamp
        if payload is None:
            return self._unknown_line()
        if not state.thread and turns.open_file(scan, line.type, payload):
            return
        if state.replayed_at and scan.time:
            # A replay is written all at once. With no turn ids to go by, the first pause ends it.
            state.replaying = scan.time - state.replayed_at <= _REPLAY_PAUSE
            state.replayed_at = scan.time if state.replaying else None
        handlers = _REPLAY_HANDLERS if state.replaying else _HANDLERS
        if handler := handlers.get((line.type, payload.type)):
            handler(scan, payload)
        elif line.type not in _IGNORED and not state.replaying and self._may_be_conversation(line, payload):
            self._unknown_line()

    def finish(self) -> str:
        return dump_state(self._scan.state)

    def _may_be_conversation(self, line: Line, payload: Payload) -> bool:
        """Releases often add types of line. One is suspect only if it looks like a renamed one that we need."""
        understood_opening = bool(self._scan.thread.version)
        looks_renamed = payload.type in _KNOWN_PAYLOADS or bool(payload.usage or payload.info)
        return looks_renamed or not line.type or not understood_opening

    def _unknown_line(self) -> None:
        state = self._scan.state
        if at := if_sane(self._scan.time):
            state.unknown_lines, state.unknown_since = state.unknown_lines + 1, state.unknown_since or at
            if state.unknown_lines >= _MOST_UNKNOWN_LINES:
                self._scan.position.note_drift("steps", state.unknown_since)
                self._scan.position.note_drift("steps", at)
