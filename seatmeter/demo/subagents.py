"""Subagent runs, and what their parent is told of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.demo import prompts
from seatmeter.demo.context import HAIKU, OPUS, Context
from seatmeter.demo.tools import Tool, delegate
from seatmeter.demo.transcript import Json, Usage
from seatmeter.demo.truth import Truth

_REPORT_TOKENS = 600


class Turn(NamedTuple):
    """A step that calls one tool: the arguments of `Context.use`."""

    tool: Tool
    output: int
    result: int
    seconds: int = 10


@dataclass(frozen=True)
class Run:
    agent_type: str
    boot: int
    turns: Sequence[Turn]
    answer: int
    model: str = OPUS
    leaves_steps: bool = True


class _Outcome(NamedTuple):
    agent_id: str
    last_call: Usage
    ended: int


def fan_out(parent: Context, runs: Sequence[Run], output: int) -> None:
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
            "usage": outcome.last_call.as_json(one_hour=False),
        }
        parent.now = max(parent.now, outcome.ended)
        parent.receive(call, _REPORT_TOKENS, report)


def in_background(parent: Context, run: Run, output: int) -> None:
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


def _perform(parent: Context, run: Run) -> _Outcome:
    truth = parent.truth if run.leaves_steps else Truth(None)
    effort = None if run.model == HAIKU else parent.effort
    with Context(parent.desk, truth, parent.now, boot=run.boot, model=run.model, effort=effort, parent=parent) as child:
        child.transcript.sidecar(run.agent_type)
        child.wake(prompts.spawn("Check your share."))
        for turn in run.turns:
            child.use(*turn)
        child.answer(run.answer)
    assert child.previous and child.transcript.agent_id
    if not run.leaves_steps:
        child.transcript.path.write_bytes(b"")
        parent.truth.reported_only_runs += 1
        parent.truth.reported_only_tokens += child.previous.total
    return _Outcome(child.transcript.agent_id, child.previous, child.now)
