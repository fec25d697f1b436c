"""What parents and sidecar files say about agents."""

import re
from collections.abc import Iterator
from datetime import datetime

from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import clean, context_key
from seatmeter.etl.rows.tables import AgentReport
from seatmeter.etl.runtimes.claude_code.billing import counts
from seatmeter.etl.runtimes.claude_code.records import SIDECARS, Block, Sidecar, ToolResult, input_of

NOTIFICATION = "<task-notification>"

_TASK_ID = re.compile(r"<task-id>([^<>\s]{1,200})</task-id>")
_TOKENS = re.compile(r"(?:subagent|total)_tokens(?:>|: )(\d{1,12})\b")
_DURATION = re.compile(r"duration_ms(?:>|: )(\d{1,12})\b")


def _name(text: str | None) -> str | None:
    return clean(text) or None if text else None


def ids_in_path(path: str) -> tuple[str, str]:
    """The session and the agent that a file's path names. They serve only for records that name none."""
    *folders, name = path.split("/")
    name = name.removesuffix(".gz").removesuffix(".jsonl").removesuffix(".meta.json")
    session = folders[folders.index("subagents", 1) - 1] if "subagents" in folders[1:] else name
    return session, name.removeprefix("agent-") if name.startswith("agent-") else ""


class SidecarParser:
    """Reads the agent-ID.meta.json file that lies beside a subagent's transcript."""

    decoder = SIDECARS

    def __init__(self, path: str, evidence: Evidence) -> None:
        self._session, self._agent = ids_in_path(path)
        self._evidence = evidence

    def add(self, sidecar: Sidecar) -> None:
        role, teammate = sidecar.agentType, None
        if sidecar.taskKind == "in_process_teammate":
            role, teammate = sidecar.customAgentType, sidecar.agentType
        self._evidence.agent_reports.add(
            AgentReport(
                context_key(clean(self._session), ""),
                "sidecar",
                _name(self._agent),
                agent_type=_name(role),
                teammate=_name(teammate),
                team=_name(sidecar.teamName),
            )
        )
        if sidecar.parentAgentId:
            parent = context_key(clean(self._session), clean(sidecar.parentAgentId))
            self._evidence.agent_reports.add(from_progress(parent, self._agent, None))

    def finish(self) -> str:
        return ""


def from_call(key: int, at: datetime, call: Block) -> AgentReport:
    return AgentReport(key, "call", None, _name(call.id), at, _name(input_of(call).subagent_type))


def from_progress(key: int, agent_id: str, call_id: str | None) -> AgentReport:
    return AgentReport(key, "progress", _name(agent_id), _name(call_id))


def is_of_an_agent(result: ToolResult) -> bool:
    return bool(result.agentId or result.totalTokens or result.status == "teammate_spawned")


def from_result(key: int, at: datetime, result: ToolResult, call_id: str | None) -> AgentReport:
    if result.status == "teammate_spawned":
        name, team = _name(result.name), _name(result.team_name)
        return AgentReport(key, "teammate", f"{name}@{team}", None, at, _name(result.agent_type), name, team)
    return AgentReport(
        key,
        "result",
        _name(result.agentId or call_id),
        _name(call_id),
        at,
        _name(result.agentType),
        tokens=result.totalTokens or (sum(counts(result.usage)[:2]) if result.usage else None),
        duration_ms=result.totalDurationMs,
    )


def from_notifications(key: int, at: datetime, text: str) -> Iterator[AgentReport]:
    for notice in text.split(NOTIFICATION)[1:]:
        task = _TASK_ID.search(notice)
        # Shell jobs (b) and whole workflows (w) are no runs.
        if task and task[1][0] not in "bw":
            usage = notice.rpartition("<usage>")[2] if "<usage>" in notice else ""
            tokens, duration = (
                int(found[1]) if found else None for found in (_TOKENS.search(usage), _DURATION.search(usage))
            )
            yield AgentReport(key, "notification", _name(task[1]), at=at, tokens=tokens, duration_ms=duration)
