"""The fields of a transcript line that matter. The decoder skips all others without building them."""

from datetime import datetime
from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from seatmeter.etl.salvage import LineDecoder

# Three such counts still add up inside a Postgres integer.
Count = Annotated[int, Meta(ge=0, le=500_000_000)]
Time = Annotated[datetime, Meta(tz=True)]
UnixTime = Annotated[float, Meta(ge=1.6e9, le=4.1e9)]


class Part(Struct, gc=False):
    pass


class CacheCreation(Part):
    ephemeral_1h_input_tokens: Count | None = None


class Tokens(Part):
    input_tokens: Count | None = None
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None
    output_tokens: Count | None = None
    cache_creation: CacheCreation | None = None


class Iteration(Tokens):
    type: str | None = None
    model: str | None = None


class ServerTools(Part):
    web_search_requests: Count | None = None


class Usage(Tokens):
    server_tool_use: ServerTools | None = None
    speed: str | None = None
    inference_geo: str | None = None
    iterations: list[Iteration] | None = None


class ToolInput(Part):
    command: str | None = None
    subagent_type: str | None = None


class Block(Part):
    type: str | None = None
    text: str | None = None
    id: str | None = None
    name: str | None = None
    input: ToolInput | None = None
    tool_use_id: str | None = None


class Reason(Part):
    type: str | None = None


class Diagnostics(Part):
    cache_miss_reason: Reason | None = None


class Message(Part):
    id: str | None = None
    model: str | None = None
    content: str | list[Block] | None = None
    stop_reason: str | None = None
    usage: Usage | None = None
    diagnostics: Diagnostics | None = None


class ToolResult(Part):
    status: str | None = None
    agentId: str | None = None
    agentType: str | None = None
    totalTokens: Count | None = None
    totalDurationMs: Count | None = None
    usage: Tokens | None = None
    name: str | None = None
    team_name: str | None = None
    agent_type: str | None = None


class Origin(Part):
    kind: str | None = None


class Attachment(Part):
    prompt: str | list[Block] | None = None


class Quota(Part):
    status: str | None = None
    rateLimitType: str | None = None
    resetsAt: UnixTime | None = None


class Reading(Part):
    used_percentage: Annotated[float, Meta(ge=0, le=1000)] | None = None
    resets_at: UnixTime | None = None


class Progress(Part):
    agentId: str | None = None
    message: "Record | str | None" = None


class Record(Part):
    type: str | None = None
    subtype: str | None = None
    timestamp: Time | None = None
    sessionId: str | None = None
    agentId: str | None = None
    parentUuid: str | UnsetType | None = UNSET
    isSidechain: bool | None = None
    forkedFrom: Part | str | None = None
    cwd: str | None = None
    version: str | None = None
    requestId: str | None = None
    effort: str | None = None
    message: Message | None = None
    toolUseResult: ToolResult | str | list[Part] | None = None
    data: Progress | None = None
    parentToolUseID: str | None = None
    attachment: Attachment | None = None
    content: str | list[Block] | None = None
    origin: Origin | None = None
    turnOrigin: str | None = None
    isMeta: bool | None = None
    isCompactSummary: bool | None = None
    error: str | Part | None = None
    quotaLimits: Quota | None = None
    teamName: str | None = None
    agentName: str | None = None
    customTitle: str | None = None
    agentSetting: str | None = None
    attributionAgent: str | None = None
    accountUuid: str | None = None
    totalCostUSD: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    # Only on the `seatmeter-reading` lines that `seatmeter statusline` writes.
    rate_limits: dict[str, Reading | None] | None = None


class Sidecar(Part):
    agentType: str | None = None
    customAgentType: str | None = None
    taskKind: str | None = None
    teamName: str | None = None
    timestamp: Time | None = None


RECORDS = LineDecoder(
    Record,
    needed=r"(?:\.data\.message)?\.(?:timestamp|message\.usage.*_tokens)",
    is_record=lambda fields: "type" in fields and "sessionId" in fields,
)
SIDECARS = LineDecoder(Sidecar, needed="", is_record=lambda fields: False)


def text_of(content: str | list[Block] | None) -> str:
    if isinstance(content, list):
        return "\n".join([block.text for block in content if block.text])
    return content or ""
