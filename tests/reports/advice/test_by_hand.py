"""Each what-if and each finding, against a figure worked out by hand."""

from pytest import approx

from tests.lines import call, prompt, seat, step, tool_result
from tests.reports.advice.agent import ClaudeAgent, carry
from tests.reports.advice.worked import QUEUE, WATCHDOG, advice, context, savings

BOOT = (QUEUE, 1, 1, 0)


def grow_by(tokens):
    """A step that adds to the context and starts no new task."""
    return ("<task-notification>", 1, 1, tokens)


def carry_on(steps, pause=1):
    return ("<task-notification>", pause, steps, 0)


def only(team):
    [finding] = advice(team).findings
    return finding.kind, finding.seat, approx(finding.usd, rel=0.005)


def test_less_output_saves_the_writing_the_caching_and_each_later_reading(team):
    context(team, [(QUEUE, 1, 3, 10_000)], output=10_000)
    written, cached, read_again = 3 * 0.25, 2 * 0.10, 0.005
    assert savings(team)["less_output_usd"] == approx(0.3 * (written + cached + read_again), rel=1e-4)


def test_a_fresh_context_sheds_the_earlier_tasks_and_pays_for_a_handover(team):
    context(team, [BOOT, grow_by(152_000), *[(QUEUE, 1, 100, 0)] * 3])
    # Each task would carry 32k and not 182k. Its boot is still cached, and the 2k handover is written and cached.
    a_task = 99 * 0.150 * 0.5 + 0.182 * 0.5 - (0.030 * 0.5 + 0.002 * 10 + 0.002 * 25)
    assert savings(team)["fresh_usd"] == approx(3 * a_task)
    assert only(team) == ("context", "tester", 3 * a_task)


def test_compaction_sheds_history_and_pays_for_its_summary(team):
    context(team, [BOOT, grow_by(200_000), carry_on(199)])
    # At 200k the context falls to its boot and a summary, 40k. So 200 steps carry 160k less.
    shed = 199 * 0.160 * 0.5 + 0.030 * 0.5
    compacting = 0.200 * 0.5 + 0.010 * 25 + 0.010 * 9.5
    assert savings(team)["compact_usd"] == approx(shed - compacting)
    assert only(team) == ("context", "tester", shed - compacting)


def test_idle_wake_ups_cost_a_reading_of_the_history_each(team):
    context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * 300])
    assert savings(team)["no_idle_usd"] == approx(300 * 0.100 * 0.5)
    assert only(team) == ("idle_wake_ups", "tester", 15)


def test_compaction_before_a_long_pause_rewrites_less_and_pays_for_its_summary(team):
    context(team, [BOOT, grow_by(70_000), *[carry_on(1, pause=7200)] * 20])
    assert only(team) == ("rebuilds", "tester", 20 * (0.060 * 10 - 0.100 * 0.5 - 0.010 * 25))
    assert "`/compact`" in advice(team).findings[0].action


def test_short_pauses_call_for_the_one_hour_cache_less_its_dearer_writes(team):
    context(team, [BOOT, grow_by(70_000), *[carry_on(1, pause=599)] * 20], hour=False)
    [finding] = advice(team).findings
    assert finding.usd == approx(20 * 0.100 * (6.25 - 0.5) - 0.100 * (10 - 6.25))
    assert "20 times" in finding.evidence and "was 10 minutes, and the cache lasted five" in finding.evidence
    assert '"promptCacheTtl": "1h"' in finding.action


def test_the_five_minute_cache_saves_on_writes_and_loses_a_rebuild_for_each_pause(team):
    context(team, [BOOT, grow_by(70_000), carry_on(1, pause=600)])
    assert savings(team)["five_minute_cache_usd"] == approx(0.100 * (10 - 6.25) - 0.100 * (6.25 - 0.5))


def test_a_cheaper_model_prices_the_same_tokens_at_its_own_rates(team):
    context(team, [(QUEUE, 1, 2, 0)], output=1000)
    on_opus, on_haiku = 0.030 * (10 + 0.5) + 0.002 * 25, 0.030 * (2 + 0.1) + 0.002 * 5
    total = savings(team, "--model", "claude-haiku-4-5")
    assert (total["cheaper_model_usd"], total["subagent_model_usd"]) == approx((on_opus - on_haiku, 0))


def test_a_large_file_costs_its_write_and_each_later_reading(team):
    carry(ClaudeAgent(team, 0, "tester"), ("Read", 25_000))
    one_more_step = 0.025 * 0.5
    assert only(team) == ("large_files", "tester", 0.020 * (10 + 599 * 0.5) - one_more_step)


def test_long_shell_output_costs_its_write_and_each_later_reading(team):
    carry(ClaudeAgent(team, 0, "tester"), ("Bash", 22_000))
    assert savings(team)["shell_output_usd"] == approx(0.020 * (10 + 599 * 0.5), rel=0.005)


def test_a_server_is_unused_only_for_the_seats_that_never_called_it(team):
    carry(ClaudeAgent(team, 0, "tester", servers={"tracker": 20_000}))
    carry(ClaudeAgent(team, 0, "lead", servers={"tracker": 20_000}), ("mcp__tracker__find", 10), steps=1)
    assert only(team) == ("unused_server", "tester", 0.020 * (10 + 599 * 0.5))


def test_tool_search_lean_flags_and_shorter_instructions_each_save_their_part_of_the_boot(team):
    deferred = dict.fromkeys(["CronCreate", "Monitor", "WebFetch", "WebSearch", "SendMessage"], 2000)
    agent = ClaudeAgent(team, 0, boot=28_000, servers={"tracker": 5000}, tools=deferred, turnOrigin="sdk")
    carry(agent, steps=11, said="Fix the cart.")
    saved, a_thousand = savings(team), 0.001 * (10 + 10 * 0.5)
    found = [saved[f"{policy}_usd"] / a_thousand for policy in ("tool_search", "lean_scripts", "short_instructions")]
    assert found == approx([15, 10, 4], rel=0.01)


def test_each_chore_costs_a_reading_of_the_history(team):
    script = [("Read", 0), *[("Edit", 0)] * 3, ("$ git status", 0), ("$ git diff; pytest", 1), *[("TodoWrite", 0)] * 4]
    lines = [prompt(0)]
    for n, (tool, failed) in enumerate(script, 1):
        used = call("Bash", f"c{n}", command=tool[2:]) if tool[0] == "$" else call(tool, f"c{n}")
        lines += [
            step(2 * n, read=100_000, output=0, tools=[used]),
            tool_result(2 * n + 1, call=f"c{n}", failed=failed > 0),
        ]
    team.write("s1.jsonl", *lines)
    saved = savings(team)
    readings = [
        saved[f"{name}_usd"] / 0.05 for name in ("batched_edits", "batched_git", "no_failed_steps", "no_todo_list")
    ]
    assert readings == approx([2, 1, 1, 3])


def test_a_heavy_boot_is_set_against_the_leanest_in_its_own_repository(team):
    carry(ClaudeAgent(team, 0, "tester", boot=40_000))
    carry(ClaudeAgent(team, 0, "elsewhere", boot=10_000, cwd="/work/docs"), steps=1)
    assert not advice(team).findings
    carry(ClaudeAgent(team, 0, "lean", boot=20_000), steps=1)
    assert only(team) == ("heavy_boot", "tester", 0.020 * (10 + 599 * 0.5))


def test_a_seat_is_not_said_to_boot_larger_than_itself(team):
    for cwd, heavy, lean, boot in (("/work/shop", "ann", "bob", 50_000), ("/work/docs", "bob", "ann", 40_000)):
        carry(ClaudeAgent(team, 0, heavy, boot=boot, cwd=cwd))
        carry(ClaudeAgent(team, 0, lean, boot=20_000, cwd=cwd), steps=1)
    [finding] = advice(team).findings
    assert finding.evidence == (
        "ann and bob started sessions with about 25k tokens more than the leanest seat in the same repository. "
        "In shop, that was bob."
    )


def test_a_change_of_model_in_mid_context_writes_the_cache_again(team):
    models = ["claude-opus-4-8", "claude-opus-4-7"]
    steps = [step(n, write=100_000, output=0, model=models[n % 2], tools=["Edit"]) for n in range(1, 22)]
    team.write("s1.jsonl", seat("tester"), *(line for n, each in enumerate(steps) for line in (prompt(n + 0.5), each)))
    assert only(team) == ("rebuilds", "tester", 20 * 0.100 * 9.5)


def test_a_fan_out_pays_every_boot_but_one_again(team):
    team.write("s1.jsonl", seat("tester"), prompt(0), step(1, write=1000, tools=["Agent"]))
    for number in range(41):
        agent = f"a{number}"
        team.write("s1.jsonl", tool_result(9, result={"agentId": agent, "agentType": "general-purpose"}))
        team.write(f"{agent}.jsonl", prompt(2, agentId=agent), step(3, agentId=agent, write=30_000, tools=["Read"]))
    assert only(team) == ("fan_out", "tester", 40 * 0.030 * 10)
