"""What the model puts out, what its tools return, and the subagents that it starts."""

from seatmeter.etl.classify import events
from seatmeter.etl.rows.names import clean
from seatmeter.etl.rows.tables import AgentReport
from seatmeter.etl.runtimes.codex import calls, intake, steps, wake_ups
from seatmeter.etl.runtimes.codex.records import Payload, text_of
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.parser_state import remember
from seatmeter.etl.runtimes.runtime import sane_time

_MOST_ACTIONS = 200


def on_message(scan: Scan, item: Payload) -> None:
    if item.role == "assistant":
        chars = len(text_of(item.content))
        _output(scan, set(), chars, chars)
    else:
        intake.take_in_message(scan.state, item)
        wake_ups.on_injected_text(scan, item)


def on_tools(scan: Scan, item: Payload) -> None:
    intake.take_in_tools(scan.state, item.tools)


def on_reasoning(scan: Scan, _: Payload) -> None:
    _output(scan, set(), 0, 0)


def on_call(scan: Scan, item: Payload) -> None:
    state = scan.state
    actions, call = calls.read_call(scan, item)
    if item.call_id:
        remember(state.calls, item.call_id[:200], call)
    text = item.arguments if isinstance(item.arguments, str) else item.input
    _output(scan, actions, 0, len(text or ""))
    # OpenAI bills a search, but not the opening of a page that it found.
    if item.type == "web_search_call" and state.response and (item.action and item.action.type) in (None, "search"):
        state.response.searches += 1


def _output(scan: Scan, actions: set[str], reply_chars: int, output_chars: int) -> None:
    state = scan.state
    state.inheriting = False
    if not state.turn_has_trigger:
        wake_ups.wake(scan, "unknown")
    if step := state.step_before_its_calls:
        state.step_before_its_calls = steps.with_later_output(step, actions, reply_chars, output_chars)
        scan.evidence.sightings.append(state.step_before_its_calls)
        return
    response = state.response or steps.open_response(state)
    if len(response.actions) < _MOST_ACTIONS:
        response.actions |= actions
    response.reply_chars += reply_chars
    response.output_chars += output_chars


def on_command_ended(scan: Scan, event: Payload) -> None:
    if event.exit_code and (call := scan.state.calls.get(event.call_id or "")):
        call.failed = True


def on_server_answered(scan: Scan, event: Payload) -> None:
    if event.invocation:
        calls.note_server(scan.state, event.invocation.server)


def on_result(scan: Scan, item: Payload) -> None:
    state, text = scan.state, text_of(item.output)
    call = state.calls.pop((item.call_id or "")[:200], None)
    intake.take_in(state, len(text) + len(item.tools), call.label if call else intake.OTHER)
    if not call:
        return
    if call.work:
        at, call_id = sane_time(scan.time), clean(f"{scan.thread.id}/{item.call_id}")
        scan.evidence.work_events.update(calls.read_work(scan, at, call_id, call, call.work, text))
    if call.shows_an_item:
        scan.evidence.events.update(events.of_result(scan.context.key, sane_time(scan.time), text))
    if process := calls.still_running(text):
        remember(state.running, process, call)


def on_replayed_item(scan: Scan, item: Payload) -> None:
    """A fork's first step takes in its ancestors' boot and history, though it didn't pay to make them."""
    state = scan.state
    state.booting &= item.type == "message" and item.role != "assistant"
    if state.booting:
        intake.take_in_message(state, item)
    else:
        intake.take_in(state, len(text_of(item.output or item.content)), intake.OTHER)


def on_item_completed(scan: Scan, event: Payload) -> None:
    if not (item := event.item):
        return
    if item.type == "UserMessage":
        wake_ups.note_prompt(scan, text_of(item.content))
    elif item.type == "SubAgentActivity" and item.kind == "started":
        _spawned(scan, item.agent_thread_id, item.id)
    elif item.type == "McpToolCall":
        calls.note_server(scan.state, item.server)


def on_subagent_event(scan: Scan, event: Payload) -> None:
    if event.new_thread_id or event.kind == "started":
        _spawned(scan, event.new_thread_id or event.agent_thread_id, event.call_id or event.event_id)


def _spawned(scan: Scan, thread_id: str | None, call_id: str | None) -> None:
    """With this, a subagent whose own file is missing shows as a gap."""
    if thread_id:
        call = scan.state.calls.get(call_id or "")
        agent_type = (call and call.agent_type) or "default"
        scan.evidence.agent_reports.add(
            AgentReport(scan.context.key, "progress", clean(thread_id), None, sane_time(scan.time), agent_type)
        )
