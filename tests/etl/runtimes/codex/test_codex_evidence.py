"""What single lines of a rollout mean."""

from datetime import timedelta

import pytest

from seatmeter.etl.runtimes.codex.threads import repository_of
from tests.etl.reading import read
from tests.lines import MONDAY
from tests.rollouts import Rollout, uuid7

WEEK_ENDS = int((MONDAY + timedelta(days=3)).timestamp())
EXITED = "Wall time: 0.1 seconds\nProcess exited with code {}\nOutput:\n{}"


def steps(team, *rollouts, columns):
    for rollout in rollouts:
        rollout.write(team.codex)
    team.run("sync")
    return [tuple(row) for row in team.sql(f"select {columns} from charge order by at")]


def subagent_of(parent, at, role="explorer", **meta):
    source = {"subagent": {"thread_spawn": {"parent_thread_id": parent.id, "agent_role": role}}}
    return Rollout(at, source=source, **meta)


def limits(percent, id="codex", minutes=10080):
    return {"limit_id": id, "primary": {"used_percent": percent, "window_minutes": minutes, "resets_at": WEEK_ENDS}}


def test_openrigs_prompts_name_the_seat_and_the_trigger_and_a_subagent_takes_the_seat(team):
    lead = Rollout().turn("From: ops-lead@shop\nTo: dev-impl@shop\n---\nQueue handoff: next").answer(10_000)
    lead.turn("Go on.").usage(10_100).message("user", "And this.").event("user_message", message="And this.")
    lead.answer(10_200).turn(None).answer(10_300)
    child = subagent_of(lead, 100).turn("Look.").answer(5000).turn("Look again.").answer(5100)
    script = Rollout(200, source="exec").turn().answer()
    assert steps(team, child, lead, script, columns="split_part(seat, '@', 1), trigger, agent_type, wake_up") == [
        ("dev-impl", "queue", "main", 1),
        ("dev-impl", "human", "main", 2),
        ("dev-impl", "human", "main", 2),
        ("dev-impl", "unknown", "main", 3),
        ("dev-impl", "spawn", "explorer", 1),
        ("dev-impl", "agent_message", "explorer", 2),
        ("studio", "script", "main", 1),
    ]


def test_a_steps_kind_comes_from_its_calls_and_from_the_commands_in_a_script(team):
    thread = Rollout().turn()
    calls = [
        ("test", "exec_command", {"cmd": "cd api && uv run pytest"}),
        ("read", "shell", {"command": ["bash", "-lc", "git status"]}),
        ("ship", "exec", {"script": 'await tools.exec_command({\n  cmd: "git add \\"a b\\"\\ngit push"})'}),
        ("edit", "exec", {"script": 'tools.apply_patch("+tools.exec_command({cmd: \\"git push\\"})")'}),
        ("shell", "exec", {"script": "for (const line of lines) await tools.exec_command({cmd: line})"}),
        ("wait", "exec", {"script": 'tools.write_stdin({session_id: 4, chars: ""})'}),
        ("wait", "write_stdin", {"session_id": 4, "chars": ""}),
        ("shell", "write_stdin", {"session_id": 4, "chars": "y\n"}),
        ("delegate", "spawn_agent", {"message": "Look."}),
    ]
    for _, name, arguments in calls:
        thread.call(name, **arguments).usage()
    assert steps(team, thread.answer(), columns="kind") == [(kind,) for kind, *_ in [*calls, ("answer",)]]


def test_an_old_client_logs_a_steps_calls_after_its_usage(team):
    thread = Rollout().event("user_message", message="Go.").line("turn_context", model="gpt-5-codex")
    thread.usage(10_000).call("shell", command=["pytest"]).line("turn_context", model="gpt-5-codex")
    thread.usage(11_000, 9984).message("assistant", "Done.")
    assert steps(team, thread, columns="kind, trigger") == [("test", "human"), ("answer", "human")]


def test_a_rebuild_is_the_reads_that_were_lost_and_is_paid_at_the_input_rate(team):
    thread = Rollout().turn().answer(50_000).turn().answer(52_000, 49_920).turn(after=7200).answer(53_000, 2000)
    thread.line("compacted", message="Summary.").turn().answer(20_000)
    rows = steps(team, thread, columns="rebuilt_tokens, round(rebuild_usd::numeric, 4)::float8")
    assert rows == [(0, 0), (0, 0), (50_000, 0.1125), (0, 0)]


def test_flex_is_priced_as_flex(team):
    thread = Rollout().event("thread_settings_applied", thread_settings={"service_tier": "flex"})
    assert steps(team, thread.turn().answer(100_000, output=0), columns="model, cost_usd") == [("gpt-5.4[flex]", 0.125)]


def test_a_subagent_whose_file_is_missing_is_a_gap(team):
    thread = (
        Rollout().turn().item("function_call", name="spawn_agent", call_id="c", arguments='{"agent_type": "worker"}')
    )
    thread.event("collab_agent_spawn_end", call_id="c", new_thread_id=uuid7(50)).usage()
    steps(team, thread, columns="1")
    assert team.sql("select agent_type from unseen_runs('2026-01-01', '2027-01-01')") == [("worker",)]


def test_a_replay_with_no_turn_ids_ends_at_the_first_pause():
    fork = Rollout(forked_from_id=uuid7(-100)).event("user_message", message="Old.").answer(7000)
    fork.at += 5
    fork.event("user_message", message="New.").answer(8000)
    assert [step.prompt_tokens for step in fork.evidence().sightings] == [8000]


def test_a_reverted_thread_does_not_disown_the_step_whose_reading_it_repeats(team):
    thread = Rollout().turn().answer(10_000)
    again = Rollout(forked_from_id=uuid7(-100), history_base={"thread_id": thread.id})
    again.name, again.at = again.name.replace(".jsonl", f"_{uuid7(60)}.jsonl"), 60
    again.turn().usage(10_000).answer(11_000)
    assert steps(team, thread, again, columns="context_tokens") == [(10_000,), (11_000,)]


def test_a_result_belongs_to_the_step_after_its_call_though_it_is_logged_before_the_calls_usage():
    thread = Rollout(base_instructions={"text": "b" * 900}).message("developer", "b" * 900, "<skills_instructions>")
    thread.item("additional_tools", tools=[{"name": "exec"}, {"name": "mcp__tracker"}])
    thread.message("user", "# AGENTS.md instructions").turn("Fix it.")
    thread.message("user", "<skill>\n<name>release</name>")
    thread.call("exec_command", "Process running with session ID 7", cmd="pytest").usage()
    thread.call("write_stdin", "x" * 500, session_id=7).call("mcp__tracker__search", "y" * 70).usage()
    thread.answer().line("compacted", message="s" * 40).turn("Next.").answer()
    sightings = thread.evidence().sightings
    assert [[line.split("\t") for line in step.intake.split("\n")] for step in sightings] == [
        [
            ["900", "boot", "system prompt", ""],
            ["21", "boot", "skill list", ""],
            ["16", "boot", "built-in tools", ""],
            ["24", "boot", "tracker", "MCP server"],
            ["24", "boot", "project instructions", ""],
            ["7", "prompt", "", ""],
            ["28", "skill", "release", ""],
        ],
        [["33", "tool_result", "exec_command", "pytest"]],
        [["500", "tool_result", "exec_command", "pytest"], ["70", "tool_result", "tracker", "MCP server"]],
        [["40", "summary", "", ""], ["5", "prompt", "", ""]],
    ]
    assert [step.skill for step in sightings] == ["release", "release", "release", ""]


def test_a_scripts_result_is_named_for_the_server_that_answered_it():
    thread = Rollout().turn().item("custom_tool_call", name="exec", call_id="c", input="await tools[name](query)")
    thread.event("mcp_tool_call_end", invocation={"server": "tracker"})
    thread.item("custom_tool_call_output", call_id="c", output="found").usage().answer()
    assert thread.evidence().sightings[1].intake == "5\ttool_result\ttracker\tMCP server"


def test_commits_pull_requests_and_branches_follow_gits_own_words():
    thread = Rollout(git={"branch": "main"}).turn()
    for command, code, output in [
        ("git switch -c fix/cart", 0, "Switched to a new branch 'fix/cart'"),
        ("git commit -m x", 1, "nothing to commit"),
        ("git commit -m x && git push", 1, "[fix/cart 1a2b3c4] x\nrejected"),
        ("git commit --amend", 0, "[fix/cart 2a2b3c4] x"),
        ("gh pr create", 1, "already exists: https://git.example.com/acme/shop/pull/71"),
        ("gh pr create", 0, "https://git.example.com/acme/shop/pull/72"),
    ]:
        thread.call("exec_command", EXITED.format(code, output), cmd=command).usage()
    thread.call("exec_command", "Process running with session ID 9", cmd="git commit -m slow").usage()
    thread.call("write_stdin", EXITED.format(0, "[fix/cart 3a2b3c4] slow"), session_id=9).usage()
    evidence = thread.evidence()
    assert [(e.kind, e.branch, e.pull_request) for e in sorted(evidence.work_events, key=lambda e: e.at)] == [
        ("commit", "fix/cart", None),
        ("pull_request_opened", "fix/cart", "acme/shop#72"),
        ("commit", "fix/cart", None),
    ]
    assert evidence.sightings[-1].branch == "fix/cart"
    for output in (
        "On branch docs\nclean",
        "## Notes\nOn branch lines, trains",
        '{"output":"## v1.2...origin/v1.2\\n"}',
    ):
        thread.call("exec_command", output, cmd="git status; cat notes.md").usage()
    assert [step.branch for step in thread.evidence().sightings[-3:]] == ["docs", "docs", "v1.2"]


@pytest.mark.parametrize(
    ("remote", "repository"),
    [
        ("https://x-access-token:ghp_SECRET@git.example.com/acme/shop.git", "acme/shop"),
        ("https://me:SE/CR@ET@git.example.com:8443/group/acme/shop/?token=SECRET", "acme/shop"),
        ("git@git.example.com:acme/shop.git", "acme/shop"),
        ("ssh://git@git.example.com:22/acme/shop.js.git", "acme/shop.js"),
        ("https://SECRET@git.example.com/shop.git", None),
        ("https://git.example.com:8443/shop.git", None),
        ("https://git.example.com/acme/shop?user=me@SECRET/a/b", None),
        ("/home/anna/shop", None),
    ],
)
def test_a_remote_gives_only_its_owner_and_name(remote, repository):
    assert repository_of(remote) == repository


def test_the_meter_is_stored_when_it_moves_and_a_hit_names_the_limit_that_was_full():
    def hit(thread):
        return thread.event("task_complete", error={"codex_error_info": "usage_limit_exceeded"})

    thread = hit(Rollout(creator_account_id="acct-1").turn())
    for percent in (98, 98, 98, 99):
        thread.answer(limits=limits(percent))
    hit(thread.answer(limits=limits(100, "spark")))
    hit(thread.answer(limits=limits(100, minutes=300)))
    hit(thread.answer(limits=limits(100)))
    thread.turn(after=900).answer(limits=limits(100))
    rows = sorted(thread.evidence().meter_sightings, key=lambda row: row.at)
    assert [(row.limit_type, row.limit_name, row.used_percent) for row in rows] == [
        ("unknown", "", None),
        ("seven_day", "", 98),
        ("seven_day", "", 99),
        ("seven_day", "spark", 100),
        ("model", "spark", None),
        ("five_hour", "", 100),
        ("five_hour", "", None),
        ("seven_day", "", 100),
        ("seven_day", "", None),
        ("seven_day", "", 100),
    ]
    assert {row.login for row in rows} == {"acct-1"} and rows[-2].resets_at.timestamp() == WEEK_ENDS


@pytest.mark.parametrize(
    ("old", "new", "drift"),
    [
        (b'"input_tokens"', b'"prompt_tokens"', "usage"),
        (b'"last_token_usage"', b'"latest"', "usage"),
        (b'"token_count"', b'"token_tally"', "steps"),
        (b'"type"', b'"kind"', "steps"),
        (b'"payload"', b'"body"', "steps"),
    ],
)
def test_a_change_of_format_is_noticed(old, new, drift):
    thread = Rollout()
    for _ in range(6):
        thread.turn().answer().event("task_complete")
    assert read(thread.content(), thread.name)[1].drift is None
    evidence, position = read(thread.content().replace(old, new), thread.name)
    assert (evidence.sightings, position.drift) == ([], drift)
    assert position.drift_to - position.drift_from > timedelta(seconds=30)


def test_a_turn_that_only_compacts_or_is_interrupted_is_no_change_of_format():
    thread = Rollout().turn(None).message("assistant", "Summary.").line("compacted").event("task_complete")
    thread.turn().item("reasoning").event("turn_aborted").turn().answer().event("task_complete")
    assert read(thread.content(), thread.name)[1].drift is None


@pytest.mark.parametrize(
    "kind",
    [
        "realtime_item",
        "security_risk_score",
        "id_allocation",
        "dynamic_tools_updated",
        "inter_agent_communication",
        "a_type_of_next_year",
    ],
)
def test_many_lines_of_a_new_type_that_holds_no_usage_are_no_change_of_format(kind):
    thread = Rollout(cli_version="0.177.4").turn().answer().event("task_complete")
    for _ in range(100):
        thread.line(kind, type="transcript_segment", text="Hello.")
    evidence, position = read(thread.content(), thread.name)
    assert (len(evidence.sightings), position.drift) == (1, None)


@pytest.mark.parametrize("renamed", [["event_msg"], ["event_msg", "token_count"], ["session_meta", "type"]])
def test_a_conversation_under_new_types_is_still_a_change_of_format(renamed):
    thread = Rollout(cli_version="0.200.0")
    for _ in range(12):
        thread.turn().answer().event("task_complete")
    content = thread.content()
    for name in renamed:
        content = content.replace(f'"{name}"'.encode(), f'"new_{name}"'.encode())
    assert read(content, thread.name)[1].drift == "steps"


def test_a_usage_record_of_another_thread_is_no_step_of_this_one():
    thread = Rollout().turn()
    for thread_id, output in ((uuid7(99), 7), (thread.id, 5)):
        usage = {"input_tokens": 10_000, "output_tokens": output}
        thread.line("token_usage_record", thread_id=thread_id, response_id=f"resp_{output}", usage=usage)
    assert [step.output_tokens for step in thread.evidence().sightings] == [5]
