"""What is billed but not logged stands beside the totals."""

import json

import pytest

from tests.lines import step
from tests.team import SHARED, needs_shared

DAY = 86400


def dollar(at, session="s1", **fields):
    return step(at, session, output=40_000, **fields)


def claim(usd, session="s1"):
    return {"type": "cost-state", "sessionId": session, "totalCostUSD": usd}


def figures(team, *options):
    usage = team.json("usage", *options)
    return pytest.approx((usage["total"]["cost_usd"], usage["unlogged_usd"]), abs=1e-4)


def test_the_clients_own_count_less_ours_is_spread_over_the_sessions_days(team):
    team.write("s1.jsonl", dollar(0), dollar(7 * DAY), dollar(7 * DAY + 1))
    team.run("sync")
    assert figures(team) == (3, 0)
    team.write("s1.jsonl", claim(3.6))
    team.run("sync")
    assert figures(team) == (3, 0.6)
    assert figures(team, "--to", "2026-12-21") == (1, 0.2)


def test_a_forks_count_includes_its_parents_also_when_the_parent_goes_on(team):
    first = dollar(0)
    team.write("s1.jsonl", first, claim(1.25))
    copy = first | {"sessionId": "s2", "forkedFrom": {"sessionId": "s1"}}
    team.write("s2.jsonl", copy, dollar(60, "s2"), claim(2.35, "s2"))
    team.run("sync")
    assert figures(team) == (2, 0.35)
    team.write("s1.jsonl", dollar(DAY), claim(2.25))
    team.run("sync")
    assert figures(team) == (3, 0.35)


def test_a_placeholder_that_the_client_has_counted_is_not_added_twice(team):
    placeholder = step(1, output=0, text="x" * 12_000, message={"stop_reason": None})
    team.write("s1.jsonl", dollar(0), placeholder)
    team.run("sync")
    assert figures(team) == (1, 0.1)
    team.write("s1.jsonl", claim(1.3))
    team.run("sync")
    assert figures(team) == (1, 0.3)


def test_a_count_at_other_prices_than_ours_shows_nothing_unlogged(team):
    team.write("s1.jsonl", dollar(0), claim(1.5), dollar(0, "s2", model="glm-5.1"), claim(9, "s2"))
    team.run("sync")
    assert team.json("usage")["unlogged_usd"] == pytest.approx(0.5)
    team.settings('[prices."claude-opus-4-8"]\ninput = 1\noutput = 5\ncache_read = 0.1')
    assert team.json("usage")["unlogged_usd"] == 0


@needs_shared
def test_the_field_cases(team):
    team.settings(machines={"a": SHARED / "field-cases" / "unlogged-calls"})
    team.run("sync")
    assert figures(team) == (1.5, 0.3)
    assert "$1.80, so 17% of it" in " ".join(team.run("usage").out.split())


@needs_shared
def test_one_placeholder_among_finished_steps_is_marked(team):
    team.settings(machines={"a": SHARED / "field-cases" / "placeholder-diluted"})
    team.run("sync")
    usage = team.json("usage")
    assert (usage["total"]["cost_usd"], usage["unlogged_usd"]) == (0.093015, pytest.approx(0.035, abs=0.006))
    assert team.run("usage", "--by", "agent_type").out.count(" 1+ ") == 1
    assert team.run("steps").out.count(" 1+ ") == 1


@needs_shared
def test_the_real_clients_count_gives_the_calls_that_it_did_not_log(team):
    folder = SHARED / "claude-code" / "2.1.358"
    team.settings(machines={"m": folder})
    team.run("sync")
    logged = json.loads((folder / "expected.json").read_text())["total"]["cost_usd"]
    assert team.sql("select sum(cost_usd) as usd, sum(steps) from step_cost") == [(pytest.approx(logged, abs=1e-4), 73)]
    steps = {row.message_id for row in team.sql("select message_id from step_cost")}
    calls = map(json.loads, (folder / "billed.ndjson").read_text().splitlines())
    unlogged = [call for call in calls if call["id"] not in steps and call["purpose"] != "compaction"]
    # Three side calls, of sessions that the client started by itself, are not even in its own count.
    unlogged = [call for call in unlogged if call["session"].startswith("0000")]
    team.settings(machines={"m": folder, "priced": team.claude})
    team.write("s1.jsonl", *(step(model=call["model"], message={"usage": call["usage"]}) for call in unlogged))
    team.run("sync")
    billed = team.json("usage", "--machine", "priced")["total"]
    assert billed["steps"] == 4 and figures(team, "--machine", "m") == (logged, billed["cost_usd"])
