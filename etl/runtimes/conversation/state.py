"""What a conversation remembers from one stretch of its file to the next. It is stored beside the read position."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Struct

from seatmeter.etl.classify.places import Place
from seatmeter.etl.classify.work import GitWork
from seatmeter.etl.rows.columns import HOLDS_NO_NAME, Nameless
from seatmeter.etl.rows.tables import IN_A_LABEL, Labels, Sighting


class AwaitedCall(Struct, omit_defaults=True):
    """A tool call that awaits its result. `label` is how that result will be named in a step's intake."""

    label: Labels
    work: GitWork | None = None
    shows_an_item: bool = False


class ConversationState(Struct, omit_defaults=True):
    session_id: Nameless = ""
    agent_id: Nameless = ""
    version: Nameless = ""
    # A fork opens with copies of its parent's records, which are older than this.
    copies_before: datetime | None = None
    by_script: bool = False

    # What the client last said that it would use, for the records that do not say.
    model: Nameless = ""
    login: Nameless = ""
    effort: Nameless = ""
    place: Place = msgspec.field(default_factory=Place)
    skill: str = ""

    has_woken: bool = False
    # A prompt up to this time joins the turn under way, and so wakes nobody.
    busy_until: datetime | None = None
    intake: Annotated[list[tuple[int, str]], IN_A_LABEL] = []
    calls: Annotated[dict[str, AwaitedCall], HOLDS_NO_NAME] = {}
    last_step: Sighting | None = None
    further_calls: int = 0

    # The records since the last step that look like a conversation in a form that we don't know.
    odd_records: int = 0
    odd_since: datetime | None = None
