"""Subagent runs, and what their parent is told of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.demo import prompts
from seatmeter.demo.claude_transcript import ClaudeTranscript, usage_json
from seatmeter.demo.conversation import HAIKU, OPUS, Conversation
from seatmeter.demo.desk import Json, StepTokens
from seatmeter.demo.tools import Tool, delegate
from seatmeter.demo.truth import Truth

_REPORT_TOKENS = 600


class ToolStep(NamedTuple):
    """A step that calls one tool: the arguments of `Conversation.use`."""

    tool: Tool
    output: int
    result: int
    seconds: int = 10


@dataclass(frozen=True)
class SubagentPlan:
    agent_type: str
    boot: int
    turns: Sequence[ToolStep]
    answer: int
    model: str = OPUS
    leaves_steps: bool = True


class _FinishedRun(NamedTuple):
    agent_id: str
    last_call: StepTokens
    ended: int


def fan_out(parent: Conversation, runs: Sequence[SubagentPlan], output: int) -> None:
    """One step of the parent starts all the runs side by side, and waits for them."""
    calls = parent.step([delegate(run.agent_type) for run in runs], output)
    started = parent.now
    outcomes = [_perform(parent, run) for run in runs]
    for call, run, outcome in sorted(zip(calls, runs, outcomes, strict=True), key=lambda row: row[2].ended):
        report: Json = {
            "status": "completed",
            "agentId": outcome.agent_id,
            "agentType": run.agent_type,
            "content": [{"type": "text", "text": parent.desk.marked("My share is checked.")}],
            "totalDurationMs": (outcome.ended - started) * 1000,
            "totalTokens": outcome.last_call.total,
            "totalToolUseCount": len(run.turns),
            "usage": usage_json(outcome.last_call, one_hour=False),
        }
        parent.now = max(parent.now, outcome.ended)
        parent.receive(call, _REPORT_TOKENS, report)


def in_background(parent: Conversation, run: SubagentPlan, output: int) -> None:
    """The parent starts the run and ends its turn; the run's notification wakes it again."""
    (call,) = parent.step([delegate(run.agent_type, background=True)], output)
    started = parent.now
    outcome = _perform(parent, run)
    parent.receive(call, 100, {"isAsync": True, "status": "async_launched", "agentId": outcome.agent_id})
    parent.answer(60, "The agent is running.")
    parent.now = max(parent.now, outcome.ended)
    duration_ms = (outcome.ended - started) * 1000
    notice = prompts.task_notification(outcome.agent_id, call, outcome.last_call.total, duration_ms)
    parent.wake(notice, _REPORT_TOKENS)


def _perform(parent: Conversation, run: SubagentPlan) -> _FinishedRun:
    truth = parent.truth if run.leaves_steps else Truth(None)
    effort = None if run.model == HAIKU else parent.effort
    desk, agent_id = parent.desk, parent.desk.ids.agent()
    file = ClaudeTranscript(desk, parent.transcript.branch, parent.transcript.session_id, agent_id)
    file.sidecar(run.agent_type)
    with Conversation(desk, truth, parent.now, boot=run.boot, model=run.model, effort=effort, transcript=file) as child:
        child.wake(prompts.spawn("Check your share."))
        for turn in run.turns:
            child.use(*turn)
        child.answer(run.answer)
    assert child.previous
    if not run.leaves_steps:
        file.path.write_bytes(b"")
        parent.truth.reported_only_runs += 1
        parent.truth.reported_only_tokens += child.previous.total
    return _FinishedRun(agent_id, child.previous, child.now)
