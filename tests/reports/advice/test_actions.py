"""A finding's action must work in the real client, and its evidence must claim only what the files show."""

import json
from dataclasses import replace

import pytest

from seatmeter.client import Client
from seatmeter.etl.runtimes.claude_code.client import CLIENT
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.reports.advice.ranking import best_claims
from seatmeter.reports.advice.setting_text import as_a_block
from tests.lines import prompt, seat, step
from tests.reports.advice.agent import ClaudeAgent, CodexAgent, carry
from tests.reports.advice.worked import QUEUE, WATCHDOG, advice, context, savings

MODELS = ["claude-opus-4-8", "claude-opus-4-7"]


def test_a_seats_settings_make_one_block_for_each_of_its_clients(team):
    carry(ClaudeAgent(team, 0, "ann", tools={"Workflow": 30_000}), ("Bash", 32_000), ("Read", 35_000))
    carry(CodexAgent(team, 0), ("Bash", 22_000))
    found = advice(team)
    claude, codex = sorted(found.pastes, key=lambda paste: paste.file)
    settings = json.loads(claude.text)
    assert (claude.seats, settings["permissions"]) == (["ann"], {"deny": ["Workflow"]})
    assert settings["env"].keys() == {"JQ_CUT", "CLAUDE_CODE_FILE_READ_MAX_OUTPUT_TOKENS"} and settings["hooks"]
    assert codex.text == "tool_output_token_limit = 2000" and "very top" in codex.how
    # The reads are counted, and many of them can be of one file.
    assert "ann read a large file whole once, taking in about 35k tokens." in [f.evidence for f in found.findings]


def test_only_unused_tools_and_skills_that_a_setting_can_take_away_are_named(team):
    skills = dict.fromkeys(["release", "report", "kit:review", "workflow-authoring"], 20_000)
    tools = dict.fromkeys(["Workflow", "ListAgents", "Agent"], 20_000)
    carry(ClaudeAgent(team, 0, skills=skills, tools=tools), ("Workflow", 10))
    team.write("s9.jsonl", seat("builder", "s9"), *using_a_skill("release", "s9"))
    [paste] = advice(team).pastes
    assert json.loads(paste.text) == {
        "skillOverrides": {"report": "user-invocable-only"},
        "permissions": {"deny": ["ListAgents"]},
    }
    assert '["a", "b"]' in as_a_block(CLIENT, {"permissions": {"deny": ["a", "b"]}})
    listed = [(row["name"], row["detail"]) for row in team.json("contents")["rows"] if row["source"] == "boot"]
    assert ("skill list", None) in listed and not any(detail for _, detail in listed)


def using_a_skill(name, session):
    return [
        prompt(0, session, f"<command-name>/{name}</command-name>"),
        prompt(1, session, "Do it. " * 100, isMeta=True),
        step(2, session, write=20_000),
    ]


def test_unused_servers_are_listed_dearest_first(team):
    carry(ClaudeAgent(team, 0, servers={"alerts": 300, "tracker": 20_000, "wiki": 3000}))
    carry(ClaudeAgent(team, 0, servers={"alerts": 300}))
    assert advice(team).findings[0].evidence.endswith("from the MCP servers tracker, wiki and alerts.")


def test_no_action_has_a_servers_name_to_type_since_its_tools_spell_it_otherwise(team):
    carry(ClaudeAgent(team, 0, servers={"plugin_kit_github": 20_000}))
    found = advice(team)
    assert found.findings[0].action == "Disable what is unused in `/mcp`."
    remedy, unused = found.what_if.policies["unused_servers"], found.what_if.savings["unused_servers"]
    assert all(
        "github" not in remedy.action(runtime.client, unused)
        for runtime in RUNTIMES
        if remedy.name in runtime.client.remedies
    )


def test_a_private_folders_server_has_no_name_and_is_not_called_unused(team):
    team.settings('[machines.studio]\nprivate = ["/work/*"]')
    carry(ClaudeAgent(team, 0, servers={"tracker": 20_000}, skills={"merger": 20_000}), ("mcp__tracker__find", 10))
    assert savings(team)["unused_servers_usd"] == 0 and not advice(team).findings
    assert not team.sql("select from sighting where intake ~ 'tracker|merger'")


def rebuilding(team, prompts, fields):
    """Twenty-one steps, each of which writes the whole cache again."""
    steps = [step(2 * n + 1, write=100_000, output=0, tools=["ToolSearch"], **fields(n)) for n in range(21)]
    lines = [line for n, each in enumerate(steps) for line in [prompt(2 * n)] * (n < prompts) + [each]]
    team.write("s1.jsonl", seat("tester"), *lines)


@pytest.mark.parametrize("prompts", [1, 21])
def test_nobody_is_blamed_for_a_change_of_tools(team, prompts):
    rebuilding(team, prompts, lambda n: {"message": {"diagnostics": {"cache_miss_reason": {"type": "tools_changed"}}}})
    assert not advice(team).findings
    assert len(team.sql("select from step where rebuild_cause = 'tools_changed'")) == 20


def test_a_change_of_model_counts_only_at_a_prompt_and_is_put_down_to_nobody(team):
    rebuilding(team, 11, lambda n: {"model": MODELS[n % 2]})
    [finding] = advice(team, alone=True).findings
    assert finding.evidence == (
        "You paid to cache about 100k tokens again 10 times, when the model changed between prompts."
    )


@pytest.mark.parametrize(
    "unlike",
    [{"boot": 1300, "turnOrigin": "sdk"}, {"boot": 1300}, {"boot": 20_000, "turnOrigin": "sdk"}],
    ids=["bare script", "bare terminal", "script"],
)
def test_a_boot_is_not_set_against_that_of_a_script_or_of_a_client_with_fewer_tools(team, unlike):
    carry(ClaudeAgent(team, 0, "heavy", boot=50_000))
    carry(ClaudeAgent(team, 0, "stock", boot=30_000))
    carry(ClaudeAgent(team, 0, "unlike", **unlike), steps=1, said="Fix the cart.")
    [finding] = advice(team).findings
    assert finding.evidence == "heavy started sessions with about 20k tokens more than stock did in shop."


def test_a_change_of_model_after_the_cache_expired_costs_nothing_more(team):
    team.write("s1.jsonl", prompt(0), step(1, write=100_000), prompt(7200), step(7201, write=100_000, model=MODELS[1]))
    assert savings(team)["steady_setup_usd"] == 0


def test_the_what_if_for_subagents_names_the_variable_that_moves_every_type(team):
    carry(ClaudeAgent(team, 0, agentId="a1"), steps=1)
    team.run("sync")
    said = " ".join(team.run("what-if", "--week", "2026-12-14", "--show", "subagent_model").out.split())
    assert '"CLAUDE_CODE_SUBAGENT_MODEL": "claude-sonnet-5", "CLAUDE_CODE_SUBAGENT_MODEL_FORCE": "1"' in said


def test_a_scheduled_wake_up_is_not_taken_for_a_loop_that_someone_typed(team):
    wake_ups = [(prompt(60 * n, turnOrigin="scheduled"), step(60 * n + 1, read=100_000)) for n in range(120)]
    team.write("s1.jsonl", *(line for wake_up in wake_ups for line in wake_up))
    assert advice(team).findings[0].action.startswith("Add to CLAUDE.md: “Schedule a wake-up only")


def test_a_client_with_an_action_for_one_cause_is_advised_only_for_that_cause(team):
    context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * 120])
    what_if = advice(team).what_if
    for action, claims in (("no_idle.watchdog", 1), ("no_idle.script", 0)):
        client = Client(name="claude_code", title="", remedies={action: "stop it."})
        assert len(best_claims(replace(what_if, clients={client.name: client}))) == claims


def test_a_person_who_came_back_is_not_said_to_have_begun_a_new_task(team):
    context(team, [("Fix the cart.", 1, 1, 0), ("Go on.", 1, 1, 150_000), *[("yes", 4000, 30, 0)] * 2])
    [finding] = advice(team, alone=True).findings
    # The boot of 30,000 tokens is no history: a fresh context has it too.
    assert finding.evidence == "You kept about 150k tokens of old history after a long pause or a commit, twice."


def test_an_action_names_the_version_that_it_needs_only_to_those_who_ran_an_older_one(team):
    wake_ups = [(QUEUE, 1, 1, 70_000), *[("<task-notification>", 599, 1, 0)] * 20]
    context(team, wake_ups, hour=False, version="2.1.243")
    assert advice(team).findings[0].action.endswith("settings.json.")
    context(team, wake_ups, hour=False, session="s2", version="2.1.76")
    assert advice(team).findings[0].action.endswith("settings.json. It needs Claude Code 2.1.243 or later.")
