"""What enters a context between two steps, and the skill and the work that go with it."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.etl.reading import as_bytes, evidence_of, intake_of, read
from tests.lines import attachment, call, compaction, prompt, pull_request_link, shape, step, tool_result
from tests.team import SHARED, needs_shared

URL = "https://github.com/acme/shop/pull/72"


def last_intake(*records):
    return intake_of(evidence_of(*records, step(99)).sightings[-1])


@pytest.mark.parametrize(
    ("made", "name", "detail"),
    [
        (call("Read", file_path="/a"), "Read", "whole file"),
        (call("Read", file_path="/a", offset=5, limit=20), "Read", "part of a file"),
        (call("Bash", command="cd x && git diff | head"), "Bash", "git diff"),
        (call("Bash", command="mkdir x; ls; uv run pytest"), "Bash", "pytest"),
        (call("Bash", command="./secret"), "Bash", "other command"),
        (call("mcp__tracker__search"), "tracker", "MCP server"),
        (call("Grep"), "Grep", ""),
        (call("Grep", id="another"), "", ""),
    ],
)
def test_a_result_is_put_down_to_its_call(made, name, detail):
    assert last_intake(step(tools=[made]), tool_result(output="é\n" * 50)) == [(100, "tool_result", name, detail)]


def test_results_between_the_lines_of_one_response_go_to_the_next_step():
    evidence = evidence_of(
        prompt(0, text="x" * 7),
        step(1, id="a", text="y" * 30, tools=[call("Grep", "c1")]),
        tool_result(2, call="c1", output="x" * 10),
        step(3, id="a", tools=[{"type": "thinking", "thinking": "z" * 8}, call("Glob", "c2")]),
        tool_result(
            4, call="c2", output=[{"type": "text", "text": "x" * 20}, {"type": "image", "source": "x" * 99_000}]
        ),
        step(5),
    )
    first, second = evidence.sightings
    assert intake_of(first) == [(7, "prompt", "", "")] and first.output_chars == 30 + 8 + 2 * len("{}")
    assert intake_of(second) == [(10, "tool_result", "Grep", ""), (4020, "tool_result", "Glob", "")]


def test_the_boot_is_itemised_at_the_first_step_and_again_after_a_compaction():
    def definition(name, size):
        return len(json.dumps({"name": name, "description": "x" * size}))

    tools = {"Read": "x" * 100, "mcp__jira__find": "x" * 200, "mcp__jira__edit": "x" * 300}
    sent = [
        (500, "boot", "system prompt", ""),
        (definition("Read", 100), "boot", "built-in tools", "Read"),
        (definition("mcp__jira__find", 200) + definition("mcp__jira__edit", 300), "boot", "jira", "MCP server"),
    ]
    first, second, third = evidence_of(
        prompt(text="x" * 9),
        attachment("skill_listing", content="x", rendered="x" * 60),
        attachment("hook_success", hookEvent="PreToolUse", content="never reaches the model"),
        shape("x" * 500, tools),
        step(1),
        shape("x" * 500, tools),
        attachment("hook_additional_context", rendered="x" * 40),
        step(2),
        prompt(3, text="lost in the compaction"),
        compaction(4),
        prompt(4, text="x" * 800, isCompactSummary=True),
        step(5),
    ).sightings
    assert set(intake_of(first)) == {*sent, (60, "boot", "skill list", ""), (9, "prompt", "", "")}
    assert intake_of(second) == [(40, "other", "hooks", "")]
    assert set(intake_of(third)) == {*sent, (800, "summary", "", "")}


@needs_shared
def test_a_real_boot_has_the_lengths_of_its_lines():
    [path] = (SHARED / "claude-code/2.1.358").glob("projects/*/*-000000000010.jsonl")
    lines = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    rendered = {line["attachment"]["type"]: len(line["rendered"][0]["content"]) for line in lines if "rendered" in line}
    sent = next(line["shape"] for line in lines if "shape" in line)
    tools = [
        json.dumps(t, separators=(",", ":"), ensure_ascii=False) for t in sent["tools"] if "defer_loading" not in t
    ]
    boot = Counter()
    for chars, _, name, _ in intake_of(read(path.read_bytes())[0].sightings[0]):
        boot[name] += chars
    del boot[""]
    del rendered["total_tokens_reminder"]
    assert boot.pop("skill list") == rendered.pop("skill_listing")
    assert boot.pop("agent list") == rendered.pop("agent_listing_delta")
    in_tools = len("".join(tools)) + rendered.pop("deferred_tools_delta")
    assert boot.pop("built-in tools") == pytest.approx(in_tools, rel=0.02)
    assert boot == {"system prompt": sum(len(block["text"]) for block in sent["system"]) + sum(rendered.values())}


def test_a_cleared_result_has_a_negative_length():
    cleared = compaction(3) | {"subtype": "microcompact_boundary", "microcompactMetadata": {"compactedToolIds": ["c1"]}}
    before = [step(0, tools=[call("Read", "c1")]), tool_result(1, call="c1", output="x" * 5000), step(2)]
    assert last_intake(*before, cleared) == [(-5000, "tool_result", "Read", "whole file")]


def test_a_nested_subagents_results_are_its_own():
    def nested(line):
        return prompt(gitBranch="fix") | {"type": "progress", "data": {"agentId": "a1", "message": line}}

    inside = [step(1, tools=[call("Grep", "c2")]), tool_result(2, call="c2", output="x" * 70), step(3)]
    evidence = evidence_of(step(0, tools=[call("Task")]), *map(nested, inside), tool_result(4), step(5))
    *_, subagent, parent = evidence.sightings
    assert (intake_of(subagent), subagent.branch) == ([(70, "tool_result", "Grep", "")], "fix")
    assert intake_of(parent) == [(4, "tool_result", "Task", "")]


def test_a_skill_is_in_force_from_its_text_to_the_next_prompt():
    steps = evidence_of(
        prompt(0, text="<command-message>x</command-message>\n<command-name>/review</command-name>"),
        prompt(0, text="x" * 900, isMeta=True),
        step(1),
        prompt(2, text="<command-name>/context</command-name>"),
        prompt(2, text="<local-command-stdout>"),
        prompt(2, text="A table", isMeta=True),
        step(3, tools=[call("Skill", skill="pdf")]),
        tool_result(4),
        prompt(4, text="x" * 700, isMeta=True),
        step(5),
        step(6, attributionSkill="pdf"),
        step(7),
    ).sightings
    assert [each.skill for each in steps] == ["review", "", "pdf", "pdf", ""]
    loaded = [piece for each in steps for piece in intake_of(each) if piece[1] == "skill"]
    assert loaded == [(900, "skill", "review", ""), (700, "skill", "pdf", "")]


@pytest.mark.parametrize(
    ("command", "answer", "events"),
    [
        ("git commit -m x", {}, [("commit", None)]),
        ("git commit -m x", {"failed": True}, []),
        ("git commit -m x && git push", {"failed": True, "output": "[fix 7e5b5c8] x\nrejected"}, [("commit", None)]),
        ("git commit --amend --no-edit", {}, []),
        ("echo 'git commit'", {}, []),
        ("./ship", {"result": {"gitOperation": {"commit": {"kind": "committed"}}}}, [("commit", None)]),
        ("git commit", {"result": {"gitOperation": {"commit": {"kind": "amended"}}}}, []),
        ("gh pr create", {"output": URL.replace("//", "//me:token@")}, [("pull_request_opened", "acme/shop#72")]),
        ("gh pr create", {"output": f"It exists already: {URL}", "failed": True}, []),
        (
            "./ship",
            {"result": {"gitOperation": {"pr": {"url": URL, "action": "created"}}}},
            [("pull_request_opened", "acme/shop#72")],
        ),
        ("gh pr comment", {"result": {"gitOperation": {"pr": {"url": URL, "action": "commented"}}}}, []),
    ],
)
def test_commits_and_pull_requests_come_from_the_clients_log_or_else_from_the_command(command, answer, events):
    found = evidence_of(step(tools=[call("Bash", command=command)]), tool_result(1, gitBranch="fix", **answer))
    assert [(event.kind, event.pull_request, event.branch) for event in found.work_events] == [
        (*event, "fix") for event in events
    ]


def test_a_link_that_repeats_on_a_later_branch_stays_with_its_first():
    lines = [step(0, gitBranch="fix"), pull_request_link(72), step(1, gitBranch="HEAD"), pull_request_link(72, at=2)]
    evidence = evidence_of(*lines)
    assert [(event.pull_request, event.branch) for event in evidence.work_events] == [("acme/shop#72", "fix")]
    assert [each.branch for each in evidence.sightings] == ["fix", ""]


SESSION = as_bytes(
    {"type": "session-owner", "accountUuid": "ann"},
    prompt(0, text="<command-name>/ship</command-name>", gitBranch="fix"),
    prompt(0, isMeta=True),
    shape("rules", {"mcp__jira__find": "x"}),
    step(1, id="a", text="On it", tools=[call("Read", "c1")]),
    tool_result(2, call="c1", output="x" * 1000),
    step(3, id="a", tools=[call("Bash", "c2", command="git commit")]),
    tool_result(4, call="c2"),
    step(5, output=0, message={"id": "relay", "stop_reason": None}),
    step(6, input=50, message={"id": "relay"}),
    compaction(7) | {"subtype": "microcompact_boundary", "microcompactMetadata": {"compactedToolIds": ["c1"]}},
    pull_request_link(72, at=7),
    step(8),
    compaction(9),
    step(10),
)


def merged(evidence):
    steps = {}
    for seen in evidence.sightings:
        facts = seen.intake, seen.output_chars, seen.branch, seen.skill, seen.login
        steps[seen.step_key] = tuple(map(max, zip(facts, steps.get(seen.step_key, facts), strict=True)))
    return steps, evidence.events, evidence.work_events


@settings(max_examples=150, deadline=None)
@given(st.sets(st.integers(0, len(SESSION)), max_size=4), st.booleans())
def test_the_evidence_is_the_same_wherever_syncs_cut_the_file(cuts, just_before_newlines):
    if just_before_newlines:
        cuts = {SESSION.find(b"\n", cut) % len(SESSION) for cut in cuts}
    whole = merged(read(SESSION)[0])
    assert merged(read(SESSION, cuts=cuts)[0]) == whole and len(whole[0]) == 4


def test_the_stored_state_stays_small_however_much_is_left_open():
    lines = [step(n, f"s{n // 300}", tools=[call("Read", f"call-{n}")]) for n in range(600)]
    lines += [tool_result(600, call=f"result-{n:010}", output="x" * 1000) for n in range(3000)]
    assert len(read(as_bytes(*lines))[1].state) < 30_000
