"""What the parser remembers from a rollout's earlier lines. It is stored beside the read position."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Struct

from seatmeter.etl.classify.places import Place
from seatmeter.etl.classify.work import GitWork
from seatmeter.etl.rows.columns import HOLDS_NO_NAME, Nameless
from seatmeter.etl.rows.tables import IN_A_LABEL, IN_AN_ACTION, Labels, Sighting


class MeterValue(Struct):
    limit_name: Nameless
    limit_type: Nameless
    used_percent: float
    resets_at: datetime | None
    at: datetime
    credit_balance: float | None = None


class RolloutThread(Struct, omit_defaults=True):
    """What a rollout's opening line says, and who has paid since."""

    id: Nameless = ""
    # A subagent has its root thread, or else its parent, as its session, and its own thread as its agent id.
    session_id: Nameless = ""
    agent_id: Nameless = ""
    version: Nameless = ""
    # Who made the thread, and who pays for it now.
    creator: Nameless = ""
    login: Nameless = ""
    had_meter: bool = False
    # The latest weekly reading above zero, and that of the login before, to which the thread may go back.
    week: MeterValue | None = None
    other_week: MeterValue | None = None
    other_login: Nameless = ""
    by_script: bool = False
    by_schedule: bool = False
    # A fork's file can open with a copy of its ancestors' history, which we call the replay.
    is_fork: bool = False
    # True in the second file of a thread that was reverted.
    continues: bool = False


class OpenCall(Struct, omit_defaults=True):
    """A tool call that awaits its result. `label` is how that result will be named in a step's intake."""

    label: Labels
    work: GitWork | None = None
    shows_an_item: bool = False
    failed: bool = False
    agent_type: str | None = None


class OpenResponse(Struct, omit_defaults=True):
    """What the model has put out since the last step, and what came in before that."""

    intake: Annotated[list[tuple[int, str]], IN_A_LABEL]
    actions: Annotated[set[str], IN_AN_ACTION] = set()
    reply_chars: int = 0
    output_chars: int = 0
    searches: int = 0


class ParserState(Struct, omit_defaults=True):
    thread: RolloutThread | None = None
    place: Place = msgspec.field(default_factory=Place)
    # As owner/name.
    remote: str = ""
    model: Nameless = ""
    # The settings name the model too, which counts where no turn has.
    configured_model: Nameless = ""
    turn_effort: Nameless = ""
    configured_effort: Nameless = ""
    service_tier: Nameless = ""
    skill: str = ""

    replaying: bool = False
    # The time of the latest line of a replay whose turns have no ids.
    replayed_at: datetime | None = None
    # A fork starts with its parent's counter, so its readings are not its own until the model has answered it.
    inheriting: bool = False

    turn_id: Nameless = ""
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
    intake: Annotated[list[tuple[int, str]], IN_A_LABEL] = []
    response: OpenResponse | None = None
    step_before_its_calls: Sighting | None = None
    calls: Annotated[dict[str, OpenCall], HOLDS_NO_NAME] = {}
    # Commands that outlived their call, by the id under which the model polls them.
    running: Annotated[dict[str, OpenCall], HOLDS_NO_NAME] = {}

    # A step whose record has come, but not yet the reading that shows who paid for it.
    step_before_its_meter: Sighting | None = None
    credits: MeterValue | None = None
    last_reading: Nameless = ""
    last_record: tuple[int, int, int] | None = None
    meter: Annotated[dict[str, MeterValue], HOLDS_NO_NAME] = {}
    unknown_lines: int = 0
    unknown_since: datetime | None = None
