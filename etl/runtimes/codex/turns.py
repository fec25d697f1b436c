"""A thread's opening line, its turns and their settings."""

import os

from seatmeter.etl.classify.worktrees import folder_of_chats
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.runtimes.codex import intake, meter, threads, usage
from seatmeter.etl.runtimes.codex.records import Payload, TurnError
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.runtime import if_sane, sane_time


def open_file(scan: Scan, type: str | None, meta: Payload) -> bool:
    """Starts on a file, and returns whether this is its opening line. If that was lost, the name has the id."""
    state, path = scan.state, scan.position.path
    named = threads.id_in_name(path)
    is_parents = scan.position.skipped_lines and named and named != meta.id
    is_opening = type == "session_meta" and not is_parents
    meta = meta if is_opening else Payload()
    at = if_sane(scan.time)
    id = clean(meta.id or named or os.path.basename(path).partition(".")[0])
    scan.thread, scan.context = threads.open_thread(meta, id, at if is_opening else None, scan.evidence)
    state.thread = scan.thread
    if is_opening:
        state.remote = threads.repository_of(meta.git.repository_url or "") or "" if meta.git else ""
        _enter(scan, meta.cwd, meta.git.branch if meta.git else "")
    state.inheriting = bool(meta.forked_from_id or meta.history_base)
    state.replaying = scan.thread.is_fork and not meta.history_base
    state.replayed_at = at if state.replaying else None
    scan.thread.is_fork |= not is_opening
    state.booting = not meta.history_base
    if state.booting and meta.base_instructions:
        state.base_instruction_chars = len(meta.base_instructions.text or "")
        intake.take_in(state, state.base_instruction_chars, intake.SYSTEM_PROMPT)
    return is_opening


def on_resumed(scan: Scan, meta: Payload) -> None:
    if meta.id == scan.thread.id and meta.git and meta.git.branch:
        _enter(scan, meta.cwd or scan.state.place.cwd, meta.git.branch)


def on_turn_started(scan: Scan, turn: Payload) -> None:
    state = scan.state
    state.turn_id, state.has_turns = clean(turn.turn_id or ""), True
    if scan.thread.is_fork and (replayed := threads.is_before(state.turn_id, scan.thread.id)) is not None:
        state.replaying, state.replayed_at = replayed, None
        state.inheriting |= replayed
    if state.response:
        # It was cut off before it had a usage line, so the next step is the first to pay for its intake.
        state.intake, state.response = state.response.intake + state.intake, None
    state.turn_has_trigger = state.turn_calls_model = state.turn_has_step = False
    state.step_before_its_calls, state.step_before_its_meter, state.skill = None, None, ""


def on_turn_context(scan: Scan, turn: Payload) -> None:
    state = scan.state
    if turn.turn_id and clean(turn.turn_id) != state.turn_id:
        on_turn_started(scan, turn)
    state.model, state.turn_effort = clean_label(turn.model) or state.model, clean_label(turn.effort)
    state.turn_calls_model, state.step_before_its_calls = True, None
    if turn.cwd and not state.replaying:
        _enter(scan, turn.cwd, None)


def _enter(scan: Scan, cwd: str | None, branch: str | None) -> None:
    place, folder = scan.state.place, cwd or ""
    if not (branch or place.branch or scan.state.remote) and (chats := folder_of_chats(folder)):
        # The chat's own folder is named after its first prompt. With no time it is checked for privacy, but not stored.
        scan.context.note("cwd", folder)
        folder = chats
    if folder:
        scan.context.note("cwd", folder, if_sane(scan.time))
    place.enter(scan.context, folder, branch and clean(branch))


def on_turn_complete(scan: Scan, turn: Payload) -> None:
    state = scan.state
    if isinstance(turn.error, TurnError) and turn.error.codex_error_info == "usage_limit_exceeded":
        usage.note_meter(scan, "limit_hit", meter.limit_hit(sane_time(scan.time), state.meter))
    elif state.turn_calls_model and state.response and not state.turn_has_step and not turn.error:
        scan.position.note_drift("steps", sane_time(scan.time))


def on_settings_applied(scan: Scan, event: Payload) -> None:
    if event.thread_settings:
        scan.state.service_tier = clean_label(event.thread_settings.service_tier)
        scan.state.configured_model = clean_label(event.thread_settings.model) or scan.state.configured_model


def on_configuration_update(scan: Scan, item: Payload) -> None:
    if item.reasoning:
        scan.state.configured_effort = clean_label(item.reasoning.effort)
