"""The prompts and messages that wake a thread."""

from seatmeter.etl.classify import events, openrig
from seatmeter.etl.runtimes.codex import intake
from seatmeter.etl.runtimes.codex.records import Payload, text_of
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.runtime import if_sane, sane_time

# The client wakes a thread by itself with these.
_OWN_PROMPTS = ("<heartbeat>", "<codex_internal_context")


def on_injected_text(scan: Scan, item: Payload) -> None:
    """Some of the client's own prompts have no event, only the message that the model gets."""
    if item.role == "user" and not scan.state.turn_has_trigger and not scan.thread.agent_id:
        text = text_of(item.content).lstrip()
        if text.startswith(_OWN_PROMPTS):
            wake(scan, "scheduled", text)


def on_user_message(scan: Scan, event: Payload) -> None:
    note_prompt(scan, event.message or "")


def note_prompt(scan: Scan, prompt: str) -> None:
    state, text = scan.state, prompt[:5000].lstrip()
    if not state.has_turns:
        state.turn_has_trigger, state.step_before_its_calls, state.skill = False, None, ""
    if scan.thread.agent_id:
        return wake(scan, "agent_message")
    seat = openrig.identity(text)
    is_scheduled = text.startswith(_OWN_PROMPTS) or (scan.thread.by_schedule and not state.has_woken)
    usual = "scheduled" if is_scheduled else "script" if scan.thread.by_script else "human"
    wake(scan, openrig.trigger(text) or usual, prompt.lstrip())
    if seat := seat or openrig.addressee(text):
        scan.context.note("openrig_prompt", seat, if_sane(scan.time))


def on_agent_metadata(scan: Scan, metadata: Payload) -> None:
    scan.state.next_message_wakes = bool(metadata.trigger_turn)


def on_agent_message(scan: Scan, item: Payload) -> None:
    state = scan.state
    wakes, state.next_message_wakes = state.next_message_wakes, False
    is_task = wakes and scan.thread.agent_id
    intake.take_in(state, len(text_of(item.content)), intake.PROMPT if is_task else intake.SUBAGENT_REPORT)
    if wakes:
        wake(scan, "agent_message")


def wake(scan: Scan, trigger: str, prompt: str = "") -> None:
    """Only a turn's first prompt is a wake-up."""
    state = scan.state
    if not state.turn_has_trigger:
        is_spawn = scan.thread.agent_id and not state.has_woken and not scan.thread.continues
        trigger = "spawn" if is_spawn else trigger
        scan.evidence.events.add(events.of_prompt(scan.context.key, sane_time(scan.time), trigger, prompt))
        state.turn_has_trigger = state.has_woken = True
