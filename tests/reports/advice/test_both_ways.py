"""The same work is run as it is in one week and under a policy in the next. The what-if must foresee the difference."""

import pytest

from tests.reports.advice.agent import ClaudeAgent, CodexAgent, work
from tests.reports.advice.worked import NEXT_WEEK, WATCHDOG, savings

clients = pytest.mark.parametrize("client", [ClaudeAgent, CodexAgent])


def check(team, policy, *options, unlogged_usd=0):
    foreseen = savings(team, *options)[f"{policy}_usd"]
    as_it_was, otherwise = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    true = as_it_was - otherwise - unlogged_usd
    assert foreseen == pytest.approx(true, rel=0.1) and abs(true) > 0.02 * as_it_was


def compactions_usd(client, calls):
    return sum(read * 0.5 + summary * (30 if client is CodexAgent else 25) for read, summary in calls) / 1e6


@clients
def test_a_fresh_context_for_each_task(team, client):
    for at, is_fresh in ((0, False), (NEXT_WEEK, True)):
        agent = client(team, at)
        for task in range(8):
            if is_fresh and task:
                agent = client(team, agent.at, boot=22_000)
                agent.cached = 20_000
            agent.wake()
            for _ in range(20):
                agent.step(result=1200)
            if is_fresh or task == 7:
                agent.close()
    check(team, "fresh", unlogged_usd=compactions_usd(client, [(0, 2000)] * 7))


@clients
def test_compaction(team, client):
    """The longest of these steps pay Codex's long-context rates, and the compacted ones do not."""
    calls = []
    for at, limit in ((0, 1e9), (NEXT_WEEK, 120_000)):
        agent = client(team, at)
        agent.wake()
        for _ in range(150):
            calls += [agent.compact()] if agent.size > limit else []
            agent.step(result=2500)
        agent.close()
    check(team, "compact", "--compact-at", "120k", unlogged_usd=compactions_usd(client, calls))


@clients
def test_compaction_before_a_long_pause(team, client):
    for at, compacts in ((0, False), (NEXT_WEEK, True)):
        agent = client(team, at)
        agent.wake()
        for _ in range(20):
            agent.step(result=10_000)
        calls = [agent.compact()] if compacts else []
        agent.wake(7200)
        agent.step()
        agent.close()
    check(team, "compact_before_pause", unlogged_usd=compactions_usd(client, calls))


@clients
def test_no_idle_wake_ups(team, client):
    for at, wakes in ((0, 40), (NEXT_WEEK, 0)):
        agent = client(team, at, boot=60_000)
        for _ in range(2):
            agent.wake(30 if wakes else 8000)
            agent.step()
            for _ in range(wakes):
                agent.wake(200, WATCHDOG)
                agent.step(None, 0, 5)
        agent.close()
    check(team, "no_idle")


@clients
def test_less_output(team, client):
    work(client(team, 0), tasks=3, pause=7200)
    work(client(team, NEXT_WEEK), tasks=3, pause=7200, output=0.5)
    check(team, "less_output", "--less-output", "50%")


@clients
def test_shell_output_cut_short(team, client):
    work(client(team, 0), tasks=3, pause=7200)
    work(client(team, NEXT_WEEK), tasks=3, pause=7200, shell_limit=2000)
    check(team, "shell_output")


def test_a_context_that_moves_between_repositories_is_counted_once(team):
    for at, output in ((0, 1.0), (NEXT_WEEK, 0.5)):
        agent = ClaudeAgent(team, at)
        for folder in ("/work/shop", "/srv/blog", "/home/a/site"):
            agent.fields["cwd"] = folder
            work(agent, tasks=1, output=output)
    check(team, "less_output", "--less-output", "50%")
    assert len(team.json("usage", "--by", "repository")["rows"]) == 3


def test_parts_of_large_files(team):
    work(ClaudeAgent(team, 0), tasks=2)
    work(ClaudeAgent(team, NEXT_WEEK), tasks=2, file_limit=5000)
    check(team, "large_files")


@pytest.mark.parametrize("pause", [30, 600])
@pytest.mark.parametrize(("policy", "lifetimes"), [("hour_cache", (300, 3600)), ("five_minute_cache", (3600, 300))])
def test_the_other_cache_lifetime_whether_it_gains_or_loses(team, policy, lifetimes, pause):
    for at, lifetime in zip((0, NEXT_WEEK), lifetimes, strict=True):
        work(ClaudeAgent(team, at, lifetime=lifetime), tasks=6, steps=5, pause=pause)
    check(team, policy)


@pytest.mark.parametrize(
    ("policy", "extra"),
    [
        ("unused_servers", {"servers": {"tracker": 9000, "design": 4000}}),
        ("unused_skills", {"skills": {"report": 8000}}),
    ],
)
def test_no_unused_part_of_the_boot(team, policy, extra):
    work(ClaudeAgent(team, 0, **extra), tasks=2, pause=7200)
    work(ClaudeAgent(team, NEXT_WEEK), tasks=2, pause=7200)
    check(team, policy)


def test_the_leanest_boot(team):
    for at, boot in ((0, 45_000), (NEXT_WEEK, 20_000)):
        work(ClaudeAgent(team, at, "heavy", boot), tasks=2)
        work(ClaudeAgent(team, at, "lean"), tasks=1)
    check(team, "lean_boot")


def test_subagents_on_a_cheaper_model(team):
    for at, model in ((0, "claude-opus-4-8"), (NEXT_WEEK, "claude-sonnet-5")):
        work(ClaudeAgent(team, at), tasks=1)
        work(ClaudeAgent(team, at, lifetime=300, agentId=f"a{at}", model=model), tasks=1)
    check(team, "subagent_model")


@pytest.mark.parametrize(("client", "model"), [(ClaudeAgent, "claude-haiku-4-5"), (CodexAgent, "gpt-5.4")])
def test_a_seat_on_a_chosen_model(team, client, model):
    work(client(team, 0), tasks=1)
    work(client(team, NEXT_WEEK, model=model), tasks=1)
    check(team, "cheaper_model", "--model", model)
