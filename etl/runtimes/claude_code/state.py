"""What the parser remembers from one line to the next. It is stored as JSON, so each part of it has a bound."""

from datetime import datetime
from typing import Annotated

import msgspec
from msgspec import Struct

from seatmeter.etl.classify.places import Place
from seatmeter.etl.classify.work import GitWork
from seatmeter.etl.rows.columns import HOLDS_NO_NAME, InPrivate, Nameless
from seatmeter.etl.rows.payers import GATEWAY, KEY
from seatmeter.etl.rows.tables import IN_A_LABEL, Labels

# Of threads, and in each of them of calls, results and links.
MOST_REMEMBERED = 100


class Call(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A tool's call whose result has not come yet."""

    label: Labels
    skill: Annotated[str, InPrivate(".+", "private")] = ""
    work: GitWork | None = None
    shows_an_item: bool = False


class GatewayResponse(Struct, frozen=True, array_like=True, gc=False):
    """The latest response, where its id is not enough to tell it from the next."""

    message_id: Nameless
    input_counts: Nameless
    only_begun: bool
    identity: Nameless


class Thread(Struct, omit_defaults=True, gc=False):
    """Where one context stands."""

    # The latest step.
    step_key: int = 0
    at: datetime | None = None
    model: Nameless = ""
    output_chars: int = 0
    gateway: GatewayResponse | None = None
    # False before the first step, and again after a compaction.
    booted: bool = False
    place: Place = msgspec.field(default_factory=Place)
    # The folder and the branch that the latest line gave.
    cwd: str | None = None
    git_branch: str | None = None
    # The path and the branch of the session's worktree, and the branch from which it entered that.
    worktree: tuple[str, str, str] | None = None
    # The skill in force, and those whose text is about to be loaded.
    skill: str = ""
    loading: list[str] = []
    calls: Annotated[dict[str, Call], HOLDS_NO_NAME] = {}
    # The length and label of each piece that came in since the latest step.
    intake: Annotated[list[tuple[int, str]], IN_A_LABEL] = []
    # The length of each part of the boot that is sent with every request, by its label.
    shape: Annotated[dict[str, int], IN_A_LABEL] = {}
    # The latest long results, by the end of their call's id, in case the client clears them.
    results: Annotated[dict[str, tuple[int, str]], IN_A_LABEL] = {}
    linked: dict[str, bool] = {}
    has_seat: bool = False


class Unanswered(Struct, omit_defaults=True, gc=False):
    """Signs since the latest step that the model went on answering in a form that we do not know."""

    since: datetime | None = None
    odd_lines: int = 0
    turns: int = 0
    lacked_usage: bool = False
    follows_odd_line: bool = False


_NOT_A_LOGIN = {"key": KEY, "cloud": KEY, "token": GATEWAY}


class FileState(Struct, omit_defaults=True, gc=False):
    threads: dict[int, Thread] = {}
    account: Nameless = ""
    # As the latest route named it.
    credential: Nameless = ""
    unanswered: Unanswered | None = None

    def login(self) -> str:
        return _NOT_A_LOGIN.get(self.credential, self.account)
