"""The evidence: what the lines of a transcript said, in rows that are the same for every runtime.

Loaders only append these rows, so they need no locks. One thing may be sighted many times, and deriving merges the
copies. Unknown is '' or 0. etl/rows/columns.py explains the marks on the fields.
"""

from datetime import datetime
from functools import lru_cache
from typing import Annotated, Literal, NamedTuple, get_args

from msgspec import Struct

from seatmeter.etl.rows.columns import (
    AGENT_TYPE,
    NO_CONTROL_CODES,
    ONLY_FOR_DERIVING,
    Hash,
    InboxCheck,
    InPrivate,
    Large,
    MachineName,
    Nameless,
    Small,
)
from seatmeter.etl.rows.names import clean

# The details of a piece of intake.
WHOLE_FILE, PART_OF_A_FILE, MCP_SERVER = "whole file", "part of a file", "MCP server"
# This ends the label of a result that the client reported as a failure.
FAILED = "!"
IntakeSource = Literal["boot", "summary", "prompt", "skill", "tool_result", "other"]

# A private folder's skills and servers lose their names. The first works on one label, or on lines that end in one.
IN_A_LABEL = InPrivate(
    rf"(?:^|(?<=\d\t))(?:(skill)\t[^\t]*|(\w+)\t[^\t]*(?=\t{MCP_SERVER})|(\w+\tskill list)\t[^\n]*)", "\\1\\2\\3\t"
)
IN_AN_ACTION = InPrivate("mcp__[^,]*", "mcp__private")
Labels = Annotated[str, IN_A_LABEL]

_IS_INTAKE = InboxCheck(
    rf"intake ~ '^(-?\d{{1,9}}\t({'|'.join(get_args(IntakeSource))})(\t[^\x01-\x1f\x7f-\x9f]*){{2}}(\n|$))*$'"
)
# Deriving copies a further call's keys into a row of the step table, so another key could change its context.
_IS_LIST_OF_CALLS = InboxCheck(r"""extra_calls = '' or (
    extra_calls ~ '^\[\{.*\}\]$' and not jsonb_path_exists(
        extra_calls::jsonb,
        'strict $[*].keyvalue() ? (!(
            (@.key == "model" && @.value.type() == "string" && !(@.value like_regex "[[:cntrl:]]|.{201}.{200}"))
            || (@.key == "part" && @.value.type() == "number" && @.value >= 1 && @.value <= 100000)
            || (@.key like_regex "^(output|prompt|input|cache_read|cache_write|cache_write_1h)_tokens$"
                && @.value.type() == "number" && @.value >= 0 && @.value <= 500000000)
        ))'
    )
)""")


class Sighting(Struct, gc=False):
    """One sight of a model's response. `input_tokens` leaves out cache reads and writes; `prompt_tokens` has all."""

    context_key: Hash
    step_key: Hash
    at: Annotated[datetime, InboxCheck("at between '2020-01-01Z' and '2101-01-01Z'")]
    message_id: Nameless
    model: Nameless
    output_tokens: int = 0
    prompt_tokens: int = 0
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cache_write_1h_tokens: int = 0
    searches: int = 0
    fast: bool = False
    us_only: bool = False
    # The further calls that were billed with it, as JSON.
    extra_calls: Annotated[Nameless, _IS_LIST_OF_CALLS] = ""
    # How far it is from the original: 4 if nested, plus 2 if in a subagent, plus 1 if marked as forked.
    remoteness: Annotated[Small, ONLY_FOR_DERIVING, InboxCheck("remoteness between 0 and 99")] = 0
    effort: Nameless = ""
    version: Nameless = ""
    branch: str = ""
    # The checkout in which it ran, if that is not the one in which its context began.
    folder: str = ""
    # The skill or slash command in force.
    skill: str = ""
    # Who pays. etl/rows/payers.py lists what it can be.
    login: Nameless = ""
    # What entered the context since the step before: for each piece a line with its length, a tab and its label.
    # A negative length is a result that the client cleared.
    intake: Annotated[Labels, _IS_INTAKE] = ""
    # Its tools and known commands, sorted and joined by commas.
    actions: Annotated[str, IN_AN_ACTION, InboxCheck(NO_CONTROL_CODES)] = ""
    reply_chars: Annotated[int, ONLY_FOR_DERIVING] = 0
    # The length of the reply, the thinking and the tools' input.
    output_chars: int = 0
    finished: bool = False
    miss_reason: Annotated[Nameless, ONLY_FOR_DERIVING] = ""
    # True for a running counter's reading, which may repeat a step that has a record of its own.
    is_reading: Annotated[bool, ONLY_FOR_DERIVING] = False
    # True where the client bills no cache writes, so that new history counts as plain input.
    implicit_cache: bool = False


class Row(Struct, frozen=True, gc=False):
    context_key: Hash


class Event(Row, frozen=True):
    """A trigger, a `compaction`, or what a seat did in OpenRig: a `claim`, a `handoff` or a `broadcast`."""

    at: datetime
    kind: Nameless
    # The length of a broadcast, or of a prompt that seems to be a person's.
    chars: int = 0
    # True for a prompt that starts, restores or compacts a seat. Nobody can save what that costs, so it is never idle.
    is_upkeep: bool = False
    queue_item: str = ""
    handed_off_from: str = ""


class ContextFact(Row, frozen=True):
    """Something that a line said about its context, such as a folder, a title or a login."""

    session_id: Nameless
    agent_id: Nameless
    machine: MachineName
    runtime: Nameless
    kind: Nameless
    # A private folder keeps only the facts of the kinds below.
    value: Nameless
    at: datetime | None


NAMELESS_FACTS = ("private", "root", "account", "login", "warmup", "forked_from", "parent", "claimed_cost")
AGENT_TYPE_FACTS = ("agent_type", "attribution")


class StepMark(Row, frozen=True):
    """Marks a sighting as no step: a compaction's call, which has a cost, or a reading that a fork inherited."""

    step_key: Hash
    mark: Literal["compaction", "inherited"]


class WorkEvent(Row, frozen=True):
    """A commit or a pull request. Every copy of one event has the same identity."""

    at: datetime
    kind: Literal["commit", "pull_request_opened", "pull_request_linked", "pull_request_checked_out"]
    identity: Annotated[Nameless, InboxCheck("octet_length(identity) <= 2000")]
    branch: str = ""
    # As owner/repository#72.
    pull_request: str | None = None
    # As for a sighting.
    folder: str = ""


class AgentReport(Row, frozen=True):
    """What a parent, or a sidecar file, said about an agent. A `call` has no agent id yet."""

    source: Literal["call", "progress", "result", "notification", "teammate", "sidecar"]
    agent_id: Nameless | None = None
    call_id: Nameless | None = None
    at: datetime | None = None
    agent_type: Annotated[str, AGENT_TYPE] | None = None
    teammate: str | None = None
    team: str | None = None
    tokens: Large | None = None
    duration_ms: Large | None = None


class MeterSighting(Row, frozen=True):
    """The allowance's meter as a client or a status line saw it, or a limit that a session hit."""

    machine: MachineName
    runtime: Nameless
    at: datetime
    source: Literal["statusline", "limit_hit", "transcript"]
    limit_type: Nameless
    used_percent: float | None
    resets_at: datetime | None
    login: Nameless = ""
    # The model that has this limit, or the client's id for it. The account's main limit has none.
    limit_name: Nameless = ""
    # With the limit type `credits`, or `credits_only` where there is no meter beside them.
    credit_balance: Annotated[float, InboxCheck("{} between 0 and 1e9")] | None = None


class Pending(Struct, frozen=True, gc=False):
    """What a load touched and deriving has yet to see."""

    context_key: Hash | None = None
    session_id: Nameless | None = None
    agent_id: Nameless | None = None
    # True where a file was read again, so that the context may hold evidence to replace.
    reread: bool = False
    # The time of the context's earliest new evidence. None asks for the whole context to be derived.
    since: datetime | None = None


class EvidenceTable(NamedTuple):
    name: str
    row: type[Struct]
    # A newer reading of a file replaces a context's rows that agree with its own in these columns. None is for a table
    # with rules of its own in sql/derive/drop_replaced_evidence.sql.
    replaced_by: tuple[str, ...] | None
    # The columns of the index by which a row that is stored already is found.
    lookup: tuple[str, ...] = ("context_key",)
    # Whether its rows can lie in files of their own, which say nothing else of their context.
    may_come_alone: bool = False
    # A private folder loses the rows that have one of these values in that column, since their ids hold names.
    private_rows: tuple[str, tuple[str, ...]] | None = None
    # The inbox's rules that span several columns.
    inbox_rules: tuple[str, ...] = ()


_OF_PULL_REQUESTS = "pull_request_opened", "pull_request_linked", "pull_request_checked_out"
EVIDENCE = (
    EvidenceTable(
        "context_fact",
        ContextFact,
        replaced_by=None,
        lookup=("session_id",),
        inbox_rules=(r"kind <> 'claimed_cost' or value ~ '^\d{1,10}(\.\d{1,10})?$'",),
    ),
    EvidenceTable(
        "sighting",
        Sighting,
        replaced_by=None,
        lookup=("context_key", "at"),
        inbox_rules=(
            "cache_write_1h_tokens <= cache_write_tokens",
            "greatest(prompt_tokens, input_tokens::bigint + cache_read_tokens + cache_write_tokens) + output_tokens "
            "<= 2147483647",
        ),
    ),
    EvidenceTable("event", Event, replaced_by=("at",), lookup=("context_key", "at")),
    EvidenceTable("step_mark", StepMark, replaced_by=("step_key",)),
    EvidenceTable("work_event", WorkEvent, replaced_by=("at", "kind"), private_rows=("kind", _OF_PULL_REQUESTS)),
    EvidenceTable(
        "agent_report",
        AgentReport,
        replaced_by=("source", "agent_id", "call_id", "at"),
        may_come_alone=True,
        private_rows=("source", ("teammate",)),
    ),
    EvidenceTable("meter_sighting", MeterSighting, replaced_by=("at", "machine", "source"), may_come_alone=True),
)


@lru_cache(maxsize=4096)
def piece_label(source: IntakeSource, name: str = "", detail: str = "") -> str:
    """What a piece of intake was."""
    return f"{source}\t{clean(name)}\t{clean(detail)}"
