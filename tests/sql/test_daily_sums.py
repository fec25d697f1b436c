"""The daily sums equal the steps after any history of loads, prices, rules and zones."""

import json
import random
from datetime import timedelta

import pytest

from tests.lines import MONDAY, seat, step

COLUMNS = """day, week_start, seat, machine, runtime, account, project, repository, branch, pull_request, agent_type,
    model, effort"""
COUNTS = """steps unpriced_steps context_tokens input_tokens cache_read_tokens cache_write_tokens output_tokens
    estimated_output_tokens"""
SUMS = ", ".join(f"sum({count})::bigint as {count}" for count in COUNTS.split())
# Among them are a tier for long prompts, prices by the time of day, and no price at all.
MODELS = ["claude-opus-4-8", "claude-sonnet-4-5", "deepseek-v4-pro", "house-model"]
ZONES = ["Asia/Kathmandu", "America/Los_Angeles", "Pacific/Kiritimati"]
SETTINGS = [
    '[[seats]]\nname = "ruled"\nsession = "s1"',
    '[[repositories]]\nname = "shop"\ncwd = "/work/blog"',
    '[prices."house-model"]\ninput = 1\noutput = 2\ncache_read = 0.1\nfrom = 2026-12-15',
    '[prices."claude-opus-4-8"]\ninput = 2\noutput = 9\ncache_read = 0.3',
]


def some_lines(chance, earlier):
    session, at = chance.choice(["s1", "s2", "s3"]), chance.randrange(3 * 86400)
    match chance.choice(["step"] * 5 + ["link", "seat", "grow", "copy"] if earlier else ["step"]):
        case "link":
            stamp = (MONDAY + timedelta(seconds=at)).isoformat()
            link = {"type": "pr-link", "prNumber": chance.randrange(1, 6), "prRepository": "acme/shop"}
            return [step(at - 1, session, gitBranch="fix"), link | {"sessionId": session, "timestamp": stamp}]
        case "seat":
            return [seat(chance.choice("ab"), session)]
        case "grow":
            line = chance.choice(earlier)
            return [line | {"message": line["message"] | {"usage": line["message"]["usage"] | {"output_tokens": 900}}}]
        case "copy":
            return [chance.choice(earlier) | {"sessionId": session}]
    advisor = {"type": "advisor_message", "model": chance.choice(MODELS), "input_tokens": 500, "output_tokens": 9}
    earlier.append(
        step(
            at, session, read=chance.choice([0, 300_000]), write=chance.choice([0, 7000]), hour=chance.random() < 0.5,
            model=chance.choice(MODELS), text="x" * 900, message={"stop_reason": chance.choice([None, "end_turn"])},
            usage={"iterations": [advisor]} if chance.random() < 0.2 else {},
            cwd=chance.choice(["/work/shop", "/work/blog"]), gitBranch=chance.choice(["main", "fix", "fix"]),
        )
    )  # fmt: skip
    return earlier[-1:]


def sums(team, source):
    rows = team.sql(f"select {COLUMNS}, {SUMS}, sum(cost_usd) as cost_usd from {source} group by {COLUMNS}")
    return {tuple(row[:-1]): pytest.approx(row.cost_usd) if source == "charge" else row.cost_usd for row in rows}


def sessions(team, since):
    """They come from the daily sums only if `since` is a midnight."""
    return {
        row._replace(cost_usd=0): row.cost_usd for row in team.sql("select * from session_costs(%s, 'infinity')", since)
    }


@pytest.mark.parametrize("seed", range(3))
def test_the_daily_sums_equal_the_steps_after_any_history_and_the_rest_is_as_if_made_afresh(team, seed):
    chance, earlier = random.Random(seed), []
    zone, settings = "UTC", set()
    # Each change comes by itself, so that the days that one marks do not hide another's.
    for change in [25, *chance.sample([1, 1, 1, 25, "zone", *SETTINGS], 9)]:
        if isinstance(change, int):
            for line in [line for _ in range(change) for line in some_lines(chance, earlier)]:
                team.write(f"{line['sessionId']}.jsonl", line)
        elif change == "zone":
            zone = ZONES[seed % len(ZONES)]
        else:
            settings.add(change)
        team.settings("\n".join(sorted(settings)), zone)
        team.run("sync")
        assert sums(team, "daily_charge") == sums(team, "charge") != {}
        assert sessions(team, "-infinity") == pytest.approx(sessions(team, "2020-01-01 00:07"))

    tables = ["project_repository", "pull_request", "branch_pull_requests"]
    kept_up = [team.sql(f"select * from {table} order by {table}.*::text") for table in tables]
    team.db.execute(f"truncate daily_tokens, {', '.join(tables)}; delete from setting where name = 'summary_basis'")
    team.run("sync")
    assert [team.sql(f"select * from {table} order by {table}.*::text") for table in tables] == kept_up


def test_a_sync_sums_only_the_days_that_it_touched(team):
    team.write("s1.jsonl", step(0), step(86400))
    team.run("sync")
    rows = "select day, xmin::text from daily_tokens order by day"
    monday, tuesday = team.sql(rows)
    team.write("s1.jsonl", step(86460))
    team.run("sync")
    assert monday in team.sql(rows) and tuesday not in team.sql(rows)


def test_status_counts_a_models_unpriced_steps_from_the_daily_sums_and_gives_the_last_ones_time(team):
    team.write("s1.jsonl", *(step(at, model="house-model") for at in (0, 86400, 90000)), step(90060))
    team.run("sync")
    [row] = json.loads(team.run("status", "--format", "json", status=3).out)["unpriced_models"]
    assert (row["model"], row["steps"], row["last_step_at"]) == ("house-model", 3, "2026-12-15T10:00:00+00:00")
