"""The fields of a transcript line that matter. The decoder skips all others without building them."""

from functools import lru_cache
from typing import Annotated

from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from seatmeter.etl.rows.names import clean
from seatmeter.etl.runtimes.fields import Count, Percent, Time, UnixTime
from seatmeter.etl.runtimes.salvage import LineDecoder


class Part(Struct, gc=False):
    pass


class CacheCreation(Part):
    ephemeral_1h_input_tokens: Count | None = None


class Tokens(Part):
    # A count that is null was not known. One that is missing may have been renamed.
    input_tokens: Count | UnsetType | None = UNSET
    cache_read_input_tokens: Count | UnsetType | None = UNSET
    cache_creation_input_tokens: Count | UnsetType | None = UNSET
    output_tokens: Count | UnsetType | None = UNSET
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
    skill: str | None = None
    limit: float | str | None = None
    pages: str | None = None


class ResultBlock(Part):
    type: str | None = None
    text: str | None = None


class Block(Part):
    type: str | None = None
    text: str | None = None
    thinking: str | None = None
    # A tool's call. Most inputs are needed only for their length, so they stay undecoded.
    id: str | None = None
    name: str | None = None
    input: Raw = Raw()
    # A tool's result.
    tool_use_id: str | None = None
    content: str | list[ResultBlock] | None = None
    is_error: bool | None = None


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


class GitCommit(Part):
    kind: str | None = None


class GitPush(Part):
    branch: str | None = None


class GitPullRequest(Part):
    number: Count | None = None
    url: str | None = None
    action: str | None = None


class GitOperation(Part):
    commit: GitCommit | None = None
    push: GitPush | None = None
    pr: GitPullRequest | None = None


class ToolResult(Part):
    gitOperation: GitOperation | None = None
    status: str | None = None
    agentId: str | None = None
    agentType: str | None = None
    totalTokens: Count | None = None
    totalDurationMs: Count | None = None
    usage: Tokens | None = None
    name: str | None = None
    team_name: str | None = None
    agent_type: str | None = None


class PromptOrigin(Part):
    kind: str | None = None
    senderTaskId: str | None = None
    handback: bool | str | Part | None = None


class Fork(Part):
    sessionId: str | None = None


class HistoryRun(Part):
    agentId: str | None = None


class History(Part):
    runs: list[HistoryRun] | None = None


class OutputConfig(Part):
    effort: str | None = None


class Sent(Part, rename={"history": "from"}):
    model: str | None = None
    output_config: OutputConfig | None = None
    history: History | None = None


class Came(Part):
    requestId: str | None = None
    usage: Usage | None = None


class LoadedSkill(Part):
    name: str | None = None
    content: str | None = None


class Attachment(Part):
    type: str | None = None
    prompt: str | list[Block] | None = None
    hookEvent: str | None = None
    # The shapes of these vary with the type, and only their lengths matter.
    content: Raw = Raw()
    snippet: Raw = Raw()
    files: Raw = Raw()
    names: list[str] | None = None
    addedNames: list[str] | None = None
    addedLines: list[str] | None = None
    addedBlocks: list[str] | None = None
    skills: list[LoadedSkill] | None = None
    sent: Sent | None = None
    came: Came | None = None


class Rendered(Part):
    content: str | list[ResultBlock] | None = None


class Microcompaction(Part):
    compactedToolIds: list[str] | None = None


class Quota(Part):
    status: str | None = None
    rateLimitType: str | None = None
    resetsAt: UnixTime | None = None


class Reading(Part):
    used_percentage: Percent | None = None
    resets_at: UnixTime | None = None


class AgentProgress(Part):
    agentId: str | None = None
    message: "Record | str | None" = None


class WorktreeSession(Part):
    worktreePath: str | None = None
    worktreeBranch: str | None = None
    originalBranch: str | None = None


class Record(Part):
    type: str | None = None
    subtype: str | None = None
    timestamp: Time | None = None
    sessionId: str | None = None
    agentId: str | None = None
    parentUuid: str | UnsetType | None = UNSET
    isSidechain: bool | None = None
    forkedFrom: Fork | str | None = None
    requestSessionId: str | None = None
    gitBranch: str | None = None
    entrypoint: str | None = None
    cwd: str | None = None
    version: str | None = None
    requestId: str | None = None
    requestedModel: str | None = None
    effort: str | None = None
    message: Message | None = None
    toolUseResult: ToolResult | str | list[Part] | None = None
    data: AgentProgress | None = None
    parentToolUseID: str | None = None
    attachment: Attachment | None = None
    rendered: list[Rendered] | None = None
    shape: Raw = Raw()
    microcompactMetadata: Microcompaction | None = None
    content: str | list[Block] | None = None
    origin: PromptOrigin | None = None
    turnOrigin: str | None = None
    promptSource: str | None = None
    scheduledTaskId: str | None = None
    isMeta: bool | None = None
    isCompactSummary: bool | None = None
    error: str | Part | None = None
    quotaLimits: Quota | None = None
    teamName: str | None = None
    agentName: str | None = None
    customTitle: str | None = None
    agentSetting: str | None = None
    attributionAgent: str | None = None
    attributionSkill: str | None = None
    accountUuid: str | None = None
    credential: str | None = None
    prNumber: Count | None = None
    prRepository: str | None = None
    prUrl: str | None = None
    worktreeSession: WorktreeSession | None = None
    totalCostUSD: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    # Only in what `claude -p --output-format stream-json` prints.
    parent_tool_use_id: str | UnsetType | None = UNSET
    # Only on the `seatmeter-reading` lines that `seatmeter statusline` writes.
    rate_limits: dict[str, Reading | None] | None = None


class Sidecar(Part):
    agentType: str | None = None
    customAgentType: str | None = None
    taskKind: str | None = None
    parentAgentId: str | None = None
    teamName: str | None = None
    timestamp: Time | None = None


RECORDS = LineDecoder(
    Record,
    needed=r"(?:\.data\.message)?\.(?:timestamp|(?:message|attachment\.came)\.usage.*_tokens)",
    is_record=lambda fields: "type" in fields and "sessionId" in fields,
)
SIDECARS = LineDecoder(Sidecar)
TOOL_INPUTS = LineDecoder(ToolInput)


def input_of(call: Block) -> ToolInput:
    return TOOL_INPUTS.decode(call.input) or ToolInput()


def text_of(content: str | list[Block] | list[ResultBlock] | None) -> str:
    if isinstance(content, list):
        return "\n".join([block.text for block in content if block.text])
    return content or ""


@lru_cache(maxsize=1024)
def branch_of(logged: str | None) -> str:
    """`HEAD` stands for a detached head, or for no repository."""
    return "" if logged in (None, "HEAD") else clean(logged or "")
