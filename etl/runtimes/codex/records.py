"""The fields of a rollout's line that matter. The decoder skips all others without building them."""

from typing import Annotated, Any

from msgspec import Meta, Raw, Struct

from seatmeter.etl.runtimes.fields import Count, Percent, Time, UnixTime
from seatmeter.etl.runtimes.salvage import LineDecoder


class Fields(Struct, gc=False):
    """An object. Used as it is, it stands for one whose fields don't matter."""


class TokenUsage(Fields):
    """`input_tokens` includes the cache's reads and writes, and `output_tokens` includes reasoning."""

    input_tokens: Count | None = None
    cached_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    output_tokens: Count | None = None


class RunningTotal(Fields):
    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None
    total_tokens: int | None = None


class Counter(Fields):
    total_token_usage: RunningTotal | None = None
    last_token_usage: TokenUsage | None = None


class LimitWindow(Fields):
    used_percent: Percent | None = None
    window_minutes: int | None = None
    resets_at: UnixTime | None = None
    resets_in_seconds: Annotated[float, Meta(ge=0, le=1e8)] | None = None


class Credits(Fields):
    has_credits: bool | None = None
    balance: str | float | None = None


class RateLimits(Fields):
    limit_id: str | None = None
    plan_type: str | None = None
    primary: LimitWindow | None = None
    secondary: LimitWindow | None = None
    credits: Credits | None = None


class Text(Fields):
    text: str | None = None


class ThreadSpawn(Fields):
    parent_thread_id: str | None = None
    agent_role: str | None = None


class SubagentSource(Fields):
    thread_spawn: ThreadSpawn | None = None
    other: str | None = None


class ThreadSource(Fields):
    subagent: str | SubagentSource | None = None


class Git(Fields):
    branch: str | None = None
    repository_url: str | None = None


class HistoryBase(Fields):
    thread_id: str | None = None


class ThreadSettings(Fields):
    model: str | None = None
    service_tier: str | None = None


class Reasoning(Fields):
    effort: str | None = None


class TurnError(Fields):
    codex_error_info: str | Fields | None = None


class Invocation(Fields):
    server: str | None = None


class Item(Invocation):
    type: str | None = None
    id: str | None = None
    kind: str | None = None
    content: str | list[Text] | None = None
    agent_thread_id: str | None = None


class Arguments(Fields):
    type: str | None = None
    cmd: str | None = None
    command: str | list[str] | None = None
    workdir: str | None = None
    chars: str | None = None
    session_id: int | str | None = None
    cell_id: str = ""
    agent_type: str | None = None


class Payload(Fields):
    """Every kind of line shares this one type, since decoding a line once is quicker than sorting it first."""

    type: str | None = None
    # A thread's opening line.
    id: str | None = None
    session_id: str | int | None = None
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    history_base: HistoryBase | None = None
    source: str | ThreadSource | None = None
    cwd: str | None = None
    git: Git | None = None
    cli_version: str | None = None
    model_provider: str | None = None
    creator_account_id: str | None = None
    creator_user_id: str | None = None
    thread_source: str | Fields | None = None
    base_instructions: Text | None = None
    # Turns and their settings.
    turn_id: str | None = None
    model: str | None = None
    effort: str | None = None
    reasoning: Reasoning | None = None
    thread_settings: ThreadSettings | None = None
    trigger_turn: bool | None = None
    error: str | TurnError | None = None
    # Usage.
    thread_id: str | None = None
    response_id: str | None = None
    usage: TokenUsage | None = None
    info: Counter | None = None
    rate_limits: RateLimits | None = None
    compaction_response_id: str | None = None
    replacement_history: list["Payload"] | None = None
    # Messages, calls and results.
    role: str | None = None
    message: str | None = None
    content: str | list[Text] | None = None
    item: Item | None = None
    name: str | None = None
    namespace: str | None = None
    call_id: str | None = None
    arguments: str | Fields | None = None
    action: Arguments | None = None
    input: str | None = None
    output: str | list[Text] | None = None
    invocation: Invocation | None = None
    exit_code: int | None = None
    tools: Raw = Raw()
    # Subagents.
    kind: str | None = None
    event_id: str | None = None
    agent_thread_id: str | None = None
    new_thread_id: str | None = None


class Line(Fields):
    timestamp: Time | None = None
    type: str | None = None
    payload: Payload | None = None


def _is_line(fields: dict[str, Any]) -> bool:
    return "timestamp" in fields and "payload" in fields


LINES = LineDecoder(Line, r"|\.timestamp|\.payload|\.payload\.(?:usage|info)\b.*", _is_line)


def text_of(content: str | list[Text] | None) -> str:
    return content if isinstance(content, str) else "".join([part.text or "" for part in content or ()])
