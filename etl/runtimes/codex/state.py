"""What the parser remembers from a rollout's earlier lines. It is stored beside the read position."""

from datetime import datetime

import msgspec
from msgspec import Struct

from seatmeter.etl.rows.evidence import Sighting, label_without_names


class RolloutThread(Struct, omit_defaults=True):
    """What a rollout's opening line says."""

    id: str = ""
    # A subagent has its root thread, or else its parent, as its session, and its own thread as its agent id.
    session_id: str = ""
    agent_id: str = ""
    version: str = ""
    login: str = ""
    by_script: bool = False
    # A fork's file can open with a copy of its ancestors' history, which we call the replay.
    is_fork: bool = False
    # True in the second file of a thread that was reverted.
    continues: bool = False


class OpenCall(Struct, omit_defaults=True):
    """A tool call that awaits its result. `label` is how that result will be named in a step's intake."""

    label: str
    commits: bool = False
    opens_pull_request: bool = False
    names_branch: bool = False
    failed: bool = False
    agent_type: str | None = None


class OpenResponse(Struct, omit_defaults=True):
    """What the model has put out since the last step, and what came in before that."""

    intake: list[tuple[int, str]]
    actions: set[str] = set()
    reply_chars: int = 0
    output_chars: int = 0


class MeterValue(Struct):
    limit_name: str
    limit_type: str
    used_percent: float
    resets_at: datetime | None
    at: datetime


class ParserState(Struct, omit_defaults=True):
    thread: RolloutThread | None = None
    branch: str = ""
    model: str = ""
    turn_effort: str = ""
    configured_effort: str = ""
    service_tier: str = ""
    skill: str = ""

    replaying: bool = False
    # The time of the latest line of a replay whose turns have no ids.
    replayed_at: datetime | None = None
    # A fork starts with its parent's counter, so its readings are not its own until the model has answered it.
    inheriting: bool = False

    turn_id: str = ""
    # Old clients log no turns, and log a step's usage before its calls.
    has_turns: bool = False
    has_woken: bool = False
    turn_has_trigger: bool = False
    turn_calls_model: bool = False
    turn_has_step: bool = False
    next_message_wakes: bool = False

    booting: bool = False
    base_instruction_chars: int = 0
    # The pieces that the next response will take in, each as a length and a label.
    intake: list[tuple[int, str]] = []
    response: OpenResponse | None = None
    step_before_its_calls: Sighting | None = None
    calls: dict[str, OpenCall] = {}
    # Commands that outlived their call, by the id under which the model polls them.
    running: dict[str, OpenCall] = {}

    last_reading: str = ""
    last_record: tuple[int, int, int] | None = None
    meter: dict[str, MeterValue] = {}
    unknown_lines: int = 0
    unknown_since: datetime | None = None


def load(text: str) -> ParserState:
    return msgspec.json.decode(text or "{}", type=ParserState)


def dump(state: ParserState) -> str:
    return msgspec.json.encode(state).decode()


def without_names(text: str) -> str:
    """The state as it may be stored for a private folder."""
    state = load(text)
    state.branch = state.skill = ""
    state.intake = [(chars, label_without_names(label)) for chars, label in state.intake]
    for call in (*state.calls.values(), *state.running.values()):
        call.label, call.agent_type = label_without_names(call.label), None
    if response := state.response:
        response.intake = [(chars, label_without_names(label)) for chars, label in response.intake]
        response.actions = {"mcp__private" if action.startswith("mcp__") else action for action in response.actions}
    if step := state.step_before_its_calls:
        step.branch = step.skill = step.intake = step.actions = ""
    return dump(state)
