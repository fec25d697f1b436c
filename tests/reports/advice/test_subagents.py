"""Subagents by type, and fan-outs."""

from datetime import UTC, timedelta

import pytest

from seatmeter.reports.costs.subagents import Subagents, read_subagents
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.sentences import Story
from tests.lines import MONDAY, prompt, step, tool_result
from tests.reports.advice.worked import WEEK, savings
from tests.scenarios import write_fan_out, write_tasks


def load(team, truth=None):
    if truth:
        team.settings(machines=truth.machines)
    team.run("sync")


def report(team, weeks=0):
    load(team)
    week = WEEK.shifted(7 * weeks, UTC)
    return weekly_report(team.db, week, week.end + timedelta(hours=8), UTC)


def assert_only_its_own_seat_has_them(team, whole):
    assert read_subagents(team.db, WEEK, whole.comparison.team.members) == whole.subagents
    assert read_subagents(team.db, WEEK, ["a colleague"]) == Subagents([], [])


def test_runs_with_empty_files_are_a_lower_bound_beside_the_totals_until_their_steps_arrive(team):
    truth = write_fan_out(team.folder, start=MONDAY, with_files=False)
    load(team, truth)
    before = report(team)
    types = {row.agent_type: row[1:5] for row in before.subagents.types}
    assert types == {"general-purpose": (5, None, 5, 171_542), "Explore": (1, None, 1, 16_080)}
    assert before.comparison.team.after.steps == truth.total.steps
    assert [(gap.kind, gap.count) for gap in before.gaps] == [("subagent_without_transcript", 6)]
    # Their 187,622 tokens, written once at Opus's $6.25 a million.
    assert Story(before).caveats.small_print == "Not counted: 6 subagent runs with no transcript (roughly $1.17)."

    assert_only_its_own_seat_has_them(team, before)

    write_fan_out(team.folder, start=MONDAY, with_files=True)
    after = report(team)
    assert after.subagents.types[0][:5] == ("general-purpose", 5, 31_484, 0, 0) and not after.gaps
    [fan_out] = after.subagents.fan_outs
    assert (fan_out.runs, fan_out.tokens, fan_out.repeated_boot_tokens) == (5, 171_542, 4 * 31_484)
    assert fan_out.boot_share > 0.9 and fan_out.context
    assert_only_its_own_seat_has_them(team, after)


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
    assert found.gaps[1].estimated_usd == 2 * found.gaps[0].estimated_usd and "roughly $0.01" in found.gaps[1].text


def test_a_narrower_type_saves_only_on_runs_that_wrote_nothing(team):
    runs = [("general-purpose", 30_000, tool) for tool in ("Read", "Edit", "$ ./unknown")] + [
        ("Explore", 10_000, "Read")
    ]
    team.write("s1.jsonl", prompt(0), step(1, write=1000, tools=["Agent"]))
    for n, (agent_type, boot, tool) in enumerate(runs):
        team.write("s1.jsonl", tool_result(10 * n + 9, result={"agentId": f"a{n}", "agentType": agent_type}))
        own = {"agentId": f"a{n}", "tools": [tool]}
        team.write(
            f"a{n}.jsonl",
            prompt(10 * n + 2, agentId=f"a{n}"),
            step(10 * n + 3, write=boot, **own),
            step(10 * n + 4, read=boot, **own),
        )
    assert savings(team)["narrow_agent_usd"] == pytest.approx(0.020 * (10 + 0.5))


@pytest.mark.parametrize("tasks", [15, 40])
def test_the_saving_of_a_fresh_context_is_within_a_tenth_of_the_true_one(team, tasks):
    for fresh, start in ((False, MONDAY), (True, MONDAY + timedelta(weeks=1))):
        load(team, write_tasks(team.folder / str(fresh), start=start, tasks=tasks, fresh=fresh))
    growing, fresh = (row["cost_usd"] for row in team.json("usage", "--by", "week")["rows"])
    assert team.json("what-if", "--week", "2026-12-14")["total"]["fresh_usd"] == pytest.approx(growing - fresh, rel=0.1)
