"""Subagents, the what-if and the findings."""

from datetime import UTC, timedelta

import pytest

from seatmeter.reports.advice import findings
from seatmeter.reports.advice.what_if import Policy, replay
from seatmeter.reports.costs.subagents import read_subagents
from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.issued import record
from tests.lines import MONDAY, prompt, seat, step, tool_result
from tests.scenarios import write_fan_out, write_tasks

WEEK = week_of(MONDAY, UTC)
QUEUE = "From: dev-lead@shop\nTo: qa@shop\n---\nQueue handoff: next"
WATCHDOG = "Workflow keepalive:"


def load(team, truth=None):
    if truth:
        team.settings(machines=truth.machines)
    team.run("sync")


def report(team, weeks=0):
    load(team)
    week = WEEK.shifted(7 * weeks, UTC)
    return weekly_report(team.db, week, week.end + timedelta(hours=8), UTC)


def context(team, wake_ups, start=0, size=30_000, session="s1"):
    """One context with a cache as it really behaves. A wake-up is its text, pause, steps and their growth."""
    at, cached, lines = start, 0, [seat("tester", session)]
    for text, pause, steps, growth in wake_ups:
        at += pause
        lines.append(prompt(at, session, text))
        cached *= pause < 3600
        for _ in range(steps):
            at, size = at + 1, size + growth
            lines.append(step(at, session, read=cached, write=size - cached, tools=["Edit"] * (text != WATCHDOG)))
            cached = size
    team.write(f"{session}.jsonl", *lines)


def test_runs_with_empty_files_are_a_lower_bound_beside_the_totals_until_their_steps_arrive(team):
    truth = write_fan_out(team.folder, start=MONDAY, with_files=False)
    load(team, truth)
    before = report(team)
    types = {row.agent_type: row[1:5] for row in before.subagents.types}
    assert types == {"general-purpose": (5, None, 5, 171_542), "Explore": (1, None, 1, 16_080)}
    assert before.comparison.team.after.steps == truth.total.steps
    assert [(gap.kind, gap.count) for gap in before.gaps] == [("subagent_without_transcript", 6)]

    write_fan_out(team.folder, start=MONDAY, with_files=True)
    after = report(team)
    assert after.subagents.types[0][:5] == ("general-purpose", 5, 31_484, 0, 0) and not after.gaps
    [fan_out] = after.subagents.fan_outs
    assert (fan_out.runs, fan_out.tokens, fan_out.repeated_boot_tokens) == (5, 171_542, 4 * 31_484)
    assert fan_out.boot_share > 0.9 and fan_out.context


def test_a_notification_counts_once_at_its_greatest_and_jobs_and_workflows_are_no_runs(team):
    def notice(task, tokens):
        usage = f"<usage><subagent_tokens>{tokens}</subagent_tokens><duration_ms>5</duration_ms></usage>"
        return f"<task-notification><task-id>{task}</task-id>{usage}</task-notification>"

    team.write(
        "s1.jsonl",
        step(0),
        prompt(1, text=None) | {"type": "queue-operation", "content": notice("a1", 900)},
        prompt(2, text=None) | {"type": "attachment", "attachment": {"prompt": notice("a1", 700)}},
        prompt(3, text=notice("a1", 800) + notice("b1", 50) + notice("w1", 60)),
        tool_result(4, result={"status": "async_launched", "agentId": "a2"}),
        tool_result(5, result={"status": "teammate_spawned", "name": "ann", "team_name": "shop"}),
        tool_result(6, result={"status": "teammate_spawned", "name": "bob", "team_name": "shop"}),
    )
    team.write("bob.jsonl", step(7, "bob", teamName="shop", agentName="bob"))
    found = report(team)
    assert [(row.reported_only_runs, row.reported_only_tokens) for row in found.subagents.types] == [(1, 900)]
    assert [(gap.kind, gap.count) for gap in found.gaps][1:] == [("agent_without_trace", 2)]


@pytest.mark.parametrize(("tool", "advised"), [("Read", True), ("Edit", False), ("$ ./unknown", False)])
def test_a_narrower_type_is_suggested_only_for_runs_that_wrote_nothing(team, tool, advised):
    team.write("a.jsonl", step(0, agentId="a1", write=30_000, tools=[tool], attributionAgent="general-purpose"))
    load(team)
    assert bool(read_subagents(team.db, WEEK).advice) == advised


@pytest.mark.parametrize("tasks", [15, 40])
def test_the_saving_of_a_fresh_context_is_within_a_tenth_of_the_true_one(team, tasks):
    for fresh, start in ((False, MONDAY), (True, MONDAY + timedelta(weeks=1))):
        load(team, write_tasks(team.folder / str(fresh), start=start, tasks=tasks, fresh=fresh))
    growing, fresh = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    assert team.json("what-if", "--week", "2026-12-14")["total"]["fresh_usd"] == pytest.approx(growing - fresh, rel=0.1)


def test_the_saving_of_compaction_is_within_a_tenth_of_the_true_one(team):
    context(team, [("Go", 1, 300, 2000)])
    for cycle, steps in enumerate((85, 79, 79, 57)):
        context(team, [("Go", 1, steps, 2000)], 7 * 86_400 + 1000 * cycle, 42_000 if cycle else 30_000, f"c{cycle}")
    load(team)
    growing, compacted = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    summaries = 3 * (0.2 * 0.5 + 0.01 * 25)
    assert replay(team.db, WEEK, Policy()).team.compact_usd == pytest.approx(growing - compacted - summaries, rel=0.1)


def test_dropping_idle_wake_ups_is_charged_for_the_cache_that_they_kept_warm(team):
    context(team, [(QUEUE, 1, 1, 470_000), (WATCHDOG, 3000, 1, 0), (QUEUE, 3000, 1, 0)])
    context(team, [(QUEUE, 1, 1, 470_000), (QUEUE, 6000, 1, 0)], 7 * 86_400, session="s2")
    load(team)
    with_idle, without = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    assert replay(team.db, WEEK, Policy()).team.no_idle_usd == pytest.approx(with_idle - without)
    assert with_idle < without


def test_a_healthy_team_gets_no_findings(team):
    for task in range(60):
        context(team, [(QUEUE, 1, 30, 2000)], 600 * task, session=f"s{task}")
    found = report(team)
    assert found.comparison.team.after.cost_usd > 100 and found.findings == []


def test_findings_claim_no_dollar_twice_and_are_new_and_then_continuing(team):
    wake_ups = [(QUEUE, 4000, 2, 4000), *[(WATCHDOG, 60, 1, 0)] * 25] * 40
    for week in range(2):
        context(team, wake_ups, week * 7 * 86_400, 150_000, f"s{week}")
    first = report(team)
    assert {(finding.kind, finding.status, finding.context) for finding in first.findings} >= {
        ("idle_wake_ups", "new", "s0"),
        ("context", "new", "s0"),
    }
    alone = first.what_if.team
    claimed = sum(finding.usd for finding in first.findings)
    assert claimed < alone.cost_usd < alone.no_idle_usd + alone.fresh_usd + team.sql(
        "select sum(rebuild_usd) from charge where at < %s", WEEK.end
    )[0].sum  # fmt: skip
    record(team.db, first)
    assert {finding.status for finding in report(team, 1).findings} == {"continuing"}


def test_a_finding_must_pass_a_floor_in_dollars_and_in_share(team):
    context(team, [(QUEUE, 1, 20, 1000)] * 20, size=100_000)
    [finding] = report(team).findings
    assert finding.usd > findings.FLOOR_USD
    team.write("big.jsonl", step(0, "big", input=500_000_000))
    assert report(team).findings == []
