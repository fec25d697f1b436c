"""What must hold for any bytes in any kind of file. benchmarks/fuzz.py searches for bytes that break it."""

import re
from datetime import datetime

from msgspec.structs import asdict

from seatmeter.etl.load.privacy import Privacy
from seatmeter.etl.runtimes.registry import runtime_of
from tests.conversations import PiSession
from tests.etl.reading import as_bytes, read
from tests.lines import attachment, call, compaction, prompt, pull_request_link, seat, shape, step, tool_result
from tests.rollouts import Rollout

PATHS = [
    "/projects/-work/s1.jsonl",
    "/projects/-work/s1/subagents/agent-a.meta.json",
    "/projects/-work/s1/subagents/model-calls/calls.jsonl.record",
    "/sessions/rollout-x.jsonl",
    "/sessions/--work--/2026-12-14T09-00-00-000Z_s1.jsonl",
    "/opencode/opencode.db/s1",
]
NOTICE = "<task-notification><task-id>a1</task-id><usage><subagent_tokens>9</subagent_tokens></usage>"
URL = "https://example.com/a/b/pull/7"
LINES = [
    [step(text="ok", tools=["Agent", "$ cd x && uv run pytest | tail; cat > f <<E\nx\nE\nbash -c 'git push'"])],
    [step(usage={"iterations": [{"type": "advisor_message", "input_tokens": 5, "model": "m"}], "speed": "fast"})],
    [step(model="<synthetic>", error="rate_limit", text="You've hit your limit · resets Dec 17, 1:30pm (Asia/Tokyo)")],
    [step(model="<synthetic>", error="rate_limit", quotaLimits={"rateLimitType": "seven_day", "resetsAt": 1.8e9})],
    [prompt(text="From: a@b\nTo: c\n---\nQueue handoff: OpenRig session identity:\n- session: a-b@c")],
    [prompt(text=NOTICE, teamName="t", agentName="a", origin={"kind": "peer"})],
    [prompt() | {"type": "progress", "data": {"agentId": "a", "message": step(message={"id": "relay"})}}],
    [
        prompt()
        | {"type": "seatmeter-reading", "rate_limits": {"seven_day": {"used_percentage": 5, "resets_at": 1.8e9}}}
    ],
    [tool_result(result={"agentId": "a1", "totalTokens": 7, "status": "teammate_spawned", "name": "n"})],
    [seat("lead"), {"type": "session-owner", "accountUuid": "u"}, {"type": "cost-state", "totalCostUSD": 1.5}],
    [{"type": "custom-title", "customTitle": "a-b@c-big-cat"}, step(requestSessionId="s0"), compaction()],
    [shape("rules", {"mcp__jira__find": "x"}), attachment("skill_listing", content="a"), step(attributionSkill="s")],
    [attachment("mcp_instructions_delta", addedNames=["a b"], addedBlocks=["c"]), step()],
    [step(tools=[call("Skill", skill="pdf")]), tool_result(), prompt(isMeta=True), step(1)],
    [
        step(tools=[call("Bash", command="git commit; gh pr create")], gitBranch="fix"),
        tool_result(output=URL, result={"gitOperation": {"pr": {"url": URL, "action": "created"}}}),
        pull_request_link(7),
    ],
    [attachment("model_call", sent={"model": "m"}), attachment("model_call", came={"usage": {"output_tokens": 1}})],
    [{"agentType": "builder", "taskKind": "in_process_teammate", "parentAgentId": "a0"}],
]
PI = PiSession("/").name("a-b@c").prompt().step(("bash", {"command": "git commit; gh pr create"}, URL)).compact()
SUBAGENT = {"agent": "scout", "messages": [line["message"] for line in PI.lines[2:5]]}
PI.line("usage", usage=PI.usage()).line("message", message={"role": "toolResult", "details": {"results": [SUBAGENT]}})
# What opencode's runtime makes of its database.
OPENCODE = [
    line | {"timestamp": "2026-12-14T09:00:00.000Z"}
    for line in (
        {"role": "session", "id": "s2", "parent": "s1", "root": "s1", "directory": "/work", "version": "1.19.5"},
        {"role": "user", "parts": [{"type": "text", "text": "Go.", "chars": 3}]},
        {
            "role": "assistant",
            "agent": "explore",
            "tokens": {"total": 9, "input": 1, "output": 1, "reasoning": 1, "cache": {"read": 1, "write": 1}},
            "parts": [{"type": "tool", "tool": "bash", "command": "git commit", "text": "[a 1234567] b", "chars": 9}],
        },
    )
]
SEEDS = [
    PI.content(),
    as_bytes(*OPENCODE),
    *(as_bytes(*lines) for lines in LINES),
    Rollout().turn().call("exec", script='tools.exec_command({cmd:"git commit"})').answer().content(),
]
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
INTAKE = re.compile(r"(-?\d{1,9}\t(boot|summary|prompt|skill|tool_result|other)(\t[^\x00-\x1f\x7f-\x9f]*){2}(\n|$))*")


def check_any_bytes(data):
    for path in PATHS:
        evidence, position = read(data, path, cuts=[len(data) // 2])
        if not path.endswith(".meta.json"):
            assert (position.read_to, position.lines) == (data.rfind(b"\n") + 1, data.count(b"\n"))
        assert b"\0" not in position.state.encode()
        for table in evidence.tables():
            for row in table.rows:
                for column, value in asdict(row).items():
                    _check_value(table.name, column, value)
        position.private = True
        Privacy(["/work"]).screen(evidence, position, path, runtime_of(path))


def _check_value(table, column, value):
    if column == "intake":
        assert INTAKE.fullmatch(value), value
    elif isinstance(value, str):
        assert not CONTROL.search(value), column
        assert len(value.encode()) <= 800 or column in ("actions", "extra_calls"), column
    elif isinstance(value, datetime):
        assert 2000 < value.year <= 2100, column
    elif isinstance(value, int) and not column.endswith("_key"):
        assert 0 <= value < (2**31 if table == "sighting" else 2**63), column
