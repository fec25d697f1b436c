"""Each what-if and each finding, against a figure worked out by hand."""

from pytest import approx

from tests.lines import prompt, seat, step, tool_result
from tests.reports.advice.worked import QUEUE, WATCHDOG, context, found, savings

BOOT = (QUEUE, 1, 1, 0)


def grow_by(tokens):
    """A step that adds to the context and starts no new task."""
    return ("<task-notification>", 1, 1, tokens)


def carry_on(steps, pause=1):
    return ("<task-notification>", pause, steps, 0)


def only(team):
    [finding] = found(team)
    return finding.kind, finding.seat, approx(finding.usd)


def test_less_output_saves_the_writing_the_caching_and_each_later_reading(team):
    context(team, [(QUEUE, 1, 3, 10_000)], output=10_000)
    written, cached, read_again = 3 * 0.25, 3 * 0.10, (0 + 1 + 2) * 0.005
    assert savings(team)["less_output_usd"] == approx(0.3 * (written + cached + read_again))


def test_a_fresh_context_sheds_the_earlier_tasks_and_pays_a_boot_and_a_handover(team):
    context(team, [BOOT, grow_by(152_000), *[(QUEUE, 1, 100, 0)] * 3])
    # Each task would carry 32k and not 182k. Its first step writes those 32k, and someone writes the 2k handover.
    a_task = 99 * 0.150 * 0.5 + 0.182 * 0.5 - (0.032 * 10 + 0.002 * 25)
    assert savings(team)["fresh_usd"] == approx(3 * a_task)
    assert only(team) == ("context", "tester", 3 * a_task)


def test_compaction_sheds_history_and_pays_for_its_summary(team):
    context(team, [BOOT, grow_by(200_000), carry_on(199)])
    # At 200k the context falls to its boot and a summary, 40k. So 200 steps carry 160k less.
    shed = 199 * 0.160 * 0.5 + 0.030 * 0.5
    compacting = 0.200 * 0.5 + 0.010 * 25 + 0.040 * 9.5
    assert savings(team)["compact_usd"] == approx(shed - compacting)
    assert only(team) == ("context", "tester", shed - compacting)


def test_idle_wake_ups_cost_a_reading_of_the_history_each(team):
    context(team, [(QUEUE, 1, 1, 70_000), *[(WATCHDOG, 60, 1, 0)] * 300])
    assert savings(team)["no_idle_usd"] == approx(300 * 0.100 * 0.5)
    assert only(team) == ("idle_wake_ups", "tester", 15)


def test_each_return_to_an_expired_cache_pays_to_write_what_it_would_have_read(team):
    context(team, [BOOT, grow_by(70_000), *[carry_on(1, pause=7200)] * 20])
    assert only(team) == ("rebuilds", "tester", 20 * 0.100 * 9.5)


def test_a_change_of_model_in_mid_context_writes_the_cache_again(team):
    models = ["claude-opus-4-8", "claude-opus-4-7"]
    steps = [step(n, write=100_000, output=0, model=models[n % 2], tools=["Edit"]) for n in range(1, 22)]
    team.write("s1.jsonl", seat("tester"), prompt(0), *steps)
    assert only(team) == ("rebuilds", "tester", 20 * 0.100 * 9.5)


def test_a_fan_out_pays_every_boot_but_one_again(team):
    team.write("s1.jsonl", seat("tester"), prompt(0), step(1, write=1000, tools=["Agent"]))
    for number in range(41):
        agent = f"a{number}"
        team.write("s1.jsonl", tool_result(9, result={"agentId": agent, "agentType": "general-purpose"}))
        team.write(f"{agent}.jsonl", prompt(2, agentId=agent), step(3, agentId=agent, write=30_000, tools=["Read"]))
    assert only(team) == ("fan_out", "tester", 40 * 0.030 * 10)
