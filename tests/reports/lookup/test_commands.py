"""`sessions`, and what the lookup commands share."""

import json
import shlex
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.errors import Misuse
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.reports.costs.sessions import resume_command, sessions_of
from seatmeter.reports.lookup import contents
from seatmeter.reports.periods import week_of
from seatmeter.settings.times import parse_time
from tests.lines import MONDAY, seat, step

BERLIN = ZoneInfo("Europe/Berlin")
WEDNESDAY = datetime(2026, 12, 23, 12, 7, tzinfo=BERLIN)
FOLDER = "/work/it's $(here)/shop"


@pytest.fixture
def busy(team):
    main = {"output": 40_000, "cwd": FOLDER}
    team.write("s1.jsonl", seat("builder"), step(0, gitBranch="main", **main))
    team.write("s1.jsonl", *(step(at, gitBranch="fix", **main) for at in (60, 3600)))
    team.write("s1/subagents/agent-a1.jsonl", step(70, agentId="a1", gitBranch="fix", **main))
    team.write("s2.jsonl", step(0, "s2", output=40_000, cwd="/work/blog", gitBranch="fix"))
    team.run("sync")
    return team


def test_a_session_is_shown_with_its_subagents_its_main_work_and_a_command_that_resumes_it(busy):
    first, second = busy.json("sessions")["rows"]
    said = [first[key] for key in ("seat", "repository", "branch", "steps", "cost_usd")]
    assert said == ["builder", "shop", "fix", 4, 4] and second["cost_usd"] == 1
    assert shlex.split(first["resume_command"]) == ["cd", FOLDER, "&&", "claude", "--resume", "s1"]
    assert f"studio: {first['resume_command']}\n" in busy.run("sessions").out
    [(key,)] = busy.sql("select context_key from context where agent_id = 'a1'")
    assert sessions_of(busy.db, week_of(MONDAY, UTC), [key])[key].label(UTC) == "builder on shop fix, Mon Dec 14"


@pytest.mark.parametrize(
    ("runtime", "session_id", "project", "command"),
    [
        ("codex", "019a-7", "/w", "cd /w && codex resume 019a-7"),
        ("claude_code", "s1@laptop", "C:\\w", "claude --resume s1"),
        ("claude_code", "s1", "/w\x1b[2J", "claude --resume s1"),
        ("claude_code", "--help", "/w", None),
        ("claude_code", "s1; true", "/w", None),
    ],
)
def test_the_resume_command_is_the_right_clients_and_holds_only_text(runtime, session_id, project, command):
    [client] = [each.client for each in RUNTIMES if each.name == runtime]
    assert resume_command(client, session_id, project) == command


@pytest.mark.parametrize("command", ["usage", "steps", "sessions"])
def test_the_commands_share_their_filters_and_name_a_misspelt_one(busy, command):
    def cost(*options):
        return sum(row["cost_usd"] for row in busy.json(command, *options, now="2026-12-14T10:20")["rows"])

    assert cost("--repository", "shop", "--branch", "fix", "--machine", "studio", "--runtime", "claude-code") == 3
    assert (cost("--seat", "studio"), cost("--runtime", "codex"), cost("--from", "1h")) == (1, 0, 1)
    assert cost("--from", "09:30", "--to", "18:00") == 1
    assert "Did you mean 'shop'?" in busy.run(command, "--repository", "shpo", status=2).err


def test_the_dearest_session_is_the_dearest_under_the_filters(busy):
    def dearest(*options):
        return [(row["session_id"], row["cost_usd"]) for row in busy.json("sessions", "--limit", 1, *options)["rows"]]

    busy.write("s3.jsonl", step(86400, "s3", output=80_000, cwd="/work/blog", gitBranch="main"))
    busy.run("sync")
    assert (dearest(), dearest("--branch", "fix"), dearest("--runtime", "codex")) == ([("s1", 4)], [("s1", 3)], [])
    for options in ("--branch", "main"), ("--repository", "blog"), ("--seat", "studio"), ("--from", "2026-12-15"):
        assert dearest(*options) == [("s3", 2)]
    assert dearest("--from", "2026-12-14T09:30") == [("s3", 2)]


def test_contents_of_a_long_history_cover_the_latest_days_and_say_so(team, monkeypatch):
    monkeypatch.setattr(contents, "_ENOUGH_STEPS", 2)
    for day, branch in enumerate(["old", "old", "new"]):
        team.write(f"s{day}.jsonl", step(day * 86400, f"s{day}", write=100_000, gitBranch=branch))
    team.run("sync")

    def covered(*options):
        shown = team.json("contents", *options)
        return shown["from"] and shown["from"][:10], shown["cost_usd"]

    assert (covered(), covered("--branch", "old")) == (("2026-12-15", 2), (None, 2))
    assert (covered("--from", "2026-01-01"), covered("--context", "s0")) == (("2026-01-01", 3), (None, 1))
    assert "the steps from 2026-12-15 on" in team.run("contents").err


def test_contents_add_up_to_the_inputs_cost_under_each_filter(team):
    for session, folder in ("s1", "/work/shop"), ("s2", "/work/blog"):
        first = step(0, session, write=100_000, gitBranch="main", cwd=folder)
        team.write(f"{session}.jsonl", first, step(9, session, read=100_000, write=1000, gitBranch="fix", cwd=folder))
    team.run("sync")

    def cost(*options):
        shown = team.json("contents", *options)
        assert sum(row["cost_usd"] for row in shown["rows"]) == pytest.approx(shown["cost_usd"])
        return round(shown["cost_usd"], 6)

    assert (cost(), cost("--repository", "shop"), cost("--context", "s2", "--branch", "fix")) == (2.12, 1.06, 0.06)
    assert cost("--runtime", "codex") == cost("--repository", "shop", "--context", "s2") == 0
    assert "Input cost $2.12. The largest shares: boot 99%" in team.run("contents").out


def test_a_misspelt_kind_and_a_seat_rule_that_matches_nothing_are_named(busy):
    assert "no kind 'tests'. Did you mean 'test'?" in busy.run("steps", "--kind", "tests", status=2).err
    busy.settings('[[seats]]\nname = "writer"\ncwd = "*/blog"\n[[seats]]\nname = "ghost"\ncwd = "/nowhere"')
    out = busy.run("seats").out
    assert "seats[2], for ghost, matches nothing" in out and "for writer" not in out


def test_every_dimension_groups_as_the_public_function_does(busy):
    rows = busy.json("usage", "--by", ",".join(DIMENSIONS))["rows"]
    public = busy.sql("select * from totals('-infinity', 'infinity', %s)", list(DIMENSIONS))
    assert len(rows) == len(public) == 5 and set(DIMENSIONS) <= set(public[0]._fields)
    hours = [(row["hour"], row["steps"]) for row in busy.json("usage", "--by", "hour")["rows"]]
    assert hours == [("2026-12-14T09:00:00+00:00", 4), ("2026-12-14T10:00:00+00:00", 1)]
    [row] = busy.json("usage", "--by", "month,quarter,speed,version")["rows"]
    assert [*row.values()][:5] == ["2026-12", "2026-Q4", "standard", "unknown", 5]
    assert {row["session_id"] for row in busy.json("steps")["rows"]} == {"s1", "s2"}


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "yesterday": "12-22 00:00", "today": "12-23 00:00", "last week": "12-14 00:00", "this week": "12-21 00:00",
        "last month": "11-01 00:00", "2 weeks ago": "12-09 00:00", "1w": "12-16 00:00", "1h": "12-23 11:07",
        "now": "12-23 12:07", "09:30": "12-23 09:30", "14:00": "12-22 14:00", "yesterday 9am": "12-22 09:00",
        "Dec 14": "12-14 00:00", "Dec 28": "12-28 00:00", "Mar 3": "03-03 00:00", "14.12.2026": "12-14 00:00",
        "14.12.": "12-14 00:00", "12/14/2026": "12-14 00:00", "2026/12/03": "12-03 00:00", "monday": "12-21 00:00",
        "Wed 09:00": "12-23 09:00", "Wed 15:00": "12-16 15:00", "Dec 14 9:30 UTC": "12-14 10:30",
        "last quarter": "07-01 00:00", "This Quarter": "10-01 00:00",
    }.items(),
)  # fmt: skip
def test_times_as_people_type_them(typed, meant):
    assert f"{parse_time(typed, BERLIN, '--from', WEDNESDAY).astimezone(BERLIN):%Y-%m-%d %H:%M}" == f"2026-{meant}"


def test_hours_ago_are_real_hours_when_the_clocks_change():
    now = datetime(2026, 10, 25, 12, tzinfo=UTC)
    assert parse_time("24h", BERLIN, "--from", now) == datetime(2026, 10, 24, 12, tzinfo=UTC)


@pytest.mark.parametrize("typed", ["soon", "5", "", "2026-13-01", "2026-02-30", "31.02.2026", "99999999999h", "x" * 99])
def test_what_is_no_time_is_refused(typed):
    with pytest.raises(Misuse, match="is not a time"):
        parse_time(typed, BERLIN, "--from", WEDNESDAY)


def test_an_ambiguous_date_gets_both_readings():
    with pytest.raises(Misuse, match=r"ambiguous\. Write 2026-04-03 for 3 April, or 2026-03-04 for March 4"):
        parse_time("03/04/2026", BERLIN, "--from", WEDNESDAY)


def test_contents_with_no_price_are_not_shown_as_free(team):
    team.write("s1.jsonl", step(1, input=100_000, model="a-new-model"))
    team.run("sync")
    shown = team.run("contents").out
    assert "unpriced" in shown and "$0.00" not in shown


def test_seats_says_that_nothing_is_stored(team):
    assert team.run("seats").out.startswith("No steps are stored.")


def test_sync_gives_a_fresh_answer_and_an_old_one_says_so(team):
    def usage(now, *options, status=0):
        result = team.run("usage", "--format", "json", *options, now=f"2026-12-14T{now}", status=status)
        return json.loads(result.out)["total"]["steps"], result.err

    team.write("s1.jsonl", step(0))
    assert (usage("10:00"), usage("10:00", "--sync")) == ((0, ""), (1, ""))
    team.write("s1.jsonl", step(60))
    assert usage("11:00") == (1, "")
    assert usage("13:00") == (1, "The last sync was 3.0 h ago. Add --sync for a fresh answer.\n")
    explained = team.run("explain", "--sync", "--format", "json", now="2026-12-14T13:00")
    assert (json.loads(explained.out)["total"]["steps"], explained.err) == (2, "")
    team.settings(machines={"gone": team.folder / "gone"})
    steps, error = usage("14:00", "--sync", status=3)
    assert steps == 2 and error.startswith("gone: ")
