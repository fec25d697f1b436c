from datetime import UTC, timedelta

import pytest

from seatmeter.reports.compare.follow_up import follow_ups
from seatmeter.reports.periods import week_of
from tests import lines
from tests.reports.compare.weeks import A_WEEK_LATER, AT, CHANGE, compare, said, wake_up, work

PRICE_CUT = """
[[prices.claude-opus-4-8]]
input = 2.5
output = 12.5
cache_read = 0.25
from = 2026-12-14
"""


def moved(result):
    return {each["kind"]: each["text"] for each in result["also_moved"]}


def test_a_halved_context_is_cheaper_since_and_the_saving_is_what_the_bill_shows(team):
    work(team, -1)
    work(team, 0, context=50_000)
    result = compare(team)

    cost = result["cost_per_working_step"]
    assert result["verdict"] == "cheaper"
    assert (cost["before"], cost["after"]) == pytest.approx((0.0525, 0.0275))
    assert cost["low"] < cost["change"] < cost["high"] < 0
    difference = result["after"]["cost_usd"] - result["before"]["cost_usd"]
    assert result["usd_a_week"] == pytest.approx(difference) == sum(result["bridge"].values())
    assert result["seats"][0]["cost_per_working_step"] == cost
    assert "cheaper since Dec 14" in said(team)
    assert "because" not in said(team)
    assert "But" not in result["sentence"]


def test_a_list_price_cut_alone_is_no_improvement(team):
    team.settings(PRICE_CUT)
    work(team, -1)
    work(team, 0)
    result = compare(team)

    assert result["after"]["cost_usd"] == pytest.approx(result["before"]["cost_usd"] / 2)
    assert (result["verdict"], result["cost_per_working_step"]["change"]) == ("no_clear_change", 0)
    assert list(moved(result)) == ["prices"]


def test_a_shift_of_work_to_a_cheaper_seat_alone_is_no_improvement(team):
    for week, dear, cheap in ((-1, 24, 8), (0, 8, 24)):
        work(team, week, "dear", dear, context=500_000)
        work(team, week, "cheap", cheap)
    result = compare(team)

    assert result["after"]["cost_per_step"] < 0.6 * result["before"]["cost_per_step"]
    assert (result["verdict"], result["cost_per_working_step"]["change"]) == ("no_clear_change", 0)


def test_a_dear_seat_that_ends_is_named_and_is_no_improvement(team):
    work(team, -1, "dear", context=900_000)
    work(team, -1)
    work(team, 0)
    result = compare(team)

    assert result["verdict"] == "no_clear_change"
    assert moved(result)["ended_seat"].startswith("dear took no steps after")


def test_removing_idle_wake_ups_alone_is_an_improvement(team):
    work(team, -1, idle=4)
    work(team, 0)
    result = compare(team)

    assert result["after"]["cost_per_step"] == pytest.approx(result["before"]["cost_per_step"])
    assert (result["verdict"], result["cost_per_working_step"]["change"]) == ("cheaper", -0.5)
    assert "But" not in result["sentence"]


def test_when_cheaper_steps_are_just_more_steps_the_sentence_says_so(team):
    work(team, -1)
    work(team, 0, context=50_000, steps=8)

    assert "But each prompt or message took more steps and cost 5% more" in compare(team)["sentence"]


def test_a_move_to_a_model_with_no_price_is_no_saving(team):
    work(team, -1)
    work(team, 0, context=10_000)
    work(team, 0, model="house-model")
    result = compare(team)

    assert (result["verdict"], result["lacks"]) == ("too_early", "prices")
    assert result["cost_per_working_step"]["change"] is None
    assert [gap["kind"] for gap in result["gaps"]] == ["unpriced_model"]


def test_too_few_contexts_after_give_the_figures_and_how_much_more_is_needed(team):
    work(team, -1)
    work(team, 0, tasks=3, context=50_000)
    result = compare(team)

    assert (result["verdict"], result["units_after"], result["more_days_needed"]) == ("too_early", 3, 7)
    assert result["cost_per_working_step"]["change"] < -0.4
    assert result["cost_per_working_step"]["low"] is None
    assert "about 7 more days" in said(team)
    assert "--days 14" in said(team)


def test_a_thin_baseline_is_extended_by_weeks_but_not_beyond_four(team):
    for week in range(-6, 0):
        work(team, week, "two", tasks=2)
        work(team, week, "one", tasks=1)
    work(team, 0, "two", context=50_000)
    work(team, 0, "one", context=50_000)
    seats = {seat["seat"]: seat for seat in compare(team)["seats"]}

    assert (seats["two"]["verdict"], seats["two"]["baseline"]["start"][:10]) == ("cheaper", "2026-11-23")
    assert seats["two"]["before"]["steps"] == 8
    assert (seats["one"]["verdict"], seats["one"]["units_before"]) == ("too_early", 4)
    assert "Waiting adds none" in said(team, "--at", AT, "--seat", "one")


def test_each_compaction_cycle_is_a_unit_and_subagents_belong_to_the_cycle_that_started_them(team):
    records = []
    for day in range(-6, 0):
        at = CHANGE + timedelta(day)
        records += [lines.compaction(at, "long"), *wake_up(at + timedelta(hours=1), "long", 400_000, 3)]
        for agent in range(3):
            helper = lines.step(at + timedelta(hours=2), "long", read=30_000, agentId=f"a{day}{agent}")
            team.write(f"long/subagents/agent-a{day}{agent}.jsonl", helper)
    team.write("long.jsonl", lines.seat("builder", "long"), *records)
    work(team, 0)
    result = compare(team)

    assert (result["verdict"], result["units_before"], result["before"]["steps"]) == ("cheaper", 6, 36)


def test_the_units_add_up_to_the_totals(team):
    advisor = {
        "type": "advisor_message",
        "model": "claude-sonnet-4-6",
        "input_tokens": 900,
        "output_tokens": 70,
    }
    work(team, 0, idle=2, write=3000, input=5, usage={"server_tool_use": {"web_search_requests": 1}})
    work(team, 0, "other", write=500, hour=False, usage={"iterations": [advisor], "speed": "fast"})
    work(team, 0, "other", model="house-model")
    team.write("orphan/subagents/agent-a1.jsonl", lines.step(0, "orphan", read=9000, agentId="a1"))
    team.run("sync")

    sums = "select sum(cost_usd), sum(steps)::int as steps, sum(unpriced_steps)::int as unpriced from "
    [units] = team.sql(sums + "verdict_units('{2026-12-14}', '2026-12-21', '2026-12-20')")
    for other in ("totals('2026-12-14', '2026-12-21', '{}')", "charge"):
        assert tuple(units) == pytest.approx(tuple(team.sql(sums + other)[0]))
    [setups] = team.sql("select sum(cost_usd), sum(steps)::int as steps from setups_used('2026-12-14', '2026-12-21')")
    assert tuple(setups) == pytest.approx(units[:2])


def test_it_names_what_else_moved(team):
    work(team, -1, effort="medium", version="2.1.200")
    work(team, 0, effort="high", version="2.1.235", model="claude-sonnet-4-6")
    team.run("change", "add", "a new model", "--at", AT)
    team.run("change", "add", "shorter prompts", "--at", "2026-12-16")
    compare(team)
    team.db.execute("insert into machine (machine, synced_at) values ('build-2', '2026-12-17')")
    result = team.json("compare", "--change", 1, now="2026-12-21T08:00")

    assert moved(result) == {
        "change": "You also changed “shorter prompts” (Dec 16).",
        "model": "The model went from Opus 4.8 to Sonnet 4.6.",
        "effort": "Effort went from medium to high.",
        "version": "Claude Code went from 2.1.200 to 2.1.235.",
    }
    assert [(gap["kind"], gap["machine"]) for gap in result["gaps"]] == [("silent_machine", "build-2")]
    assert "build-2 last reported on Dec 17" in said(team, "--change", 1)


def test_a_change_to_one_seat_shows_the_untouched_seats_as_a_control(team):
    for seat in ("builder", "tester", "writer"):
        work(team, -1, seat)
        work(team, 0, seat, context=100_000 if seat == "tester" else 50_000)
    team.run("change", "add", "a brief", "--at", "2026-12-13", "--seat", "writer")
    team.run("change", "add", "fresh starts", "--at", AT, "--seat", "builder")
    result = compare(team, "--change", 2)

    assert (result["seat"], result["verdict"], result["after"]["steps"]) == ("builder", "cheaper", 32)
    assert (result["control"]["seats"], result["control"]["verdict"]) == (["tester"], "no_clear_change")
    assert [seat["seat"] for seat in result["seats"] if seat["is_control"]] == ["tester"]
    assert "In the untouched seats, a working step cost the same" in said(team, "--change", 2)


def test_the_cause_beside_the_verdict_is_the_bridges_largest(team):
    work(team, -1)
    work(team, 0, context=85_000, model="claude-haiku-4-5")
    sentence = compare(team)["sentence"]

    assert "The largest cause was cheaper models" in sentence and "history" not in sentence


def test_nobody_is_told_to_wait_for_days_that_passed_long_ago(team):
    work(team, -1)
    work(team, 0, tasks=3, context=50_000)
    compare(team)
    result, text = compare(team, now="2027-01-02"), said(team, now="2027-01-02")

    assert (result["lacks"], result["more_days_needed"]) == ("units_after", None)
    assert "so far" not in text and "more days" not in text and "too little to go by" in text


def test_cheaper_steps_that_ship_less_are_no_gain(team):
    work(team, -1, commits=4)
    work(team, 0, context=50_000, commits=1)
    result = compare(team)

    assert (result["commits"]["before"], result["commits"]["after"]) == (32, 8)
    assert result["cost_per_commit"]["after"] == pytest.approx(result["after"]["cost_usd"] / 8)
    assert (
        "But each of the agents' commits (8 against 32) cost 110% more, so the money shipped less."
        in result["sentence"]
    )
    assert "Cost a commit" in said(team) and "$0.110 +110%" in said(team)


def test_a_machine_that_was_not_seen_is_left_out_of_the_verdict_and_its_seat_gets_none(team):
    laptop = team.folder / "laptop"
    team.settings(machines={"studio": team.claude, "laptop": laptop})
    for seat, folder in (("builder", None), ("tester", laptop)):
        work(team, -1, seat, folder=folder)
        work(team, 0, seat, context=50_000, folder=folder)
    team.run("change", "add", "fresh starts", "--at", AT, now=AT)
    assert compare(team)["verdict"] == "cheaper"
    team.db.execute("update machine set synced_at = '2026-12-17' where machine = 'laptop'")
    result, text = team.json("compare", now=A_WEEK_LATER), said(team)
    [mailed] = follow_ups(team.db, week_of(CHANGE, UTC), CHANGE + timedelta(days=7, hours=8), UTC)

    assert (result["verdict"], result["usd_a_week"]) == ("cheaper", result["seats"][0]["usd_a_week"])
    assert {seat["seat"]: seat["verdict"] for seat in result["seats"]} == {"builder": "cheaper", "tester": "too_early"}
    assert "laptop last reported on Dec 17" in text and "That covers 1 of 2 machines." in mailed.for_the_mail
    alone = said(team, "--seat", "tester")
    assert "laptop has not reported" in alone and "−" not in alone and "cheaper" not in alone


def test_matching_finds_a_cheaper_step_among_tasks_of_very_different_sizes(team):
    for week, model in ((-1, "claude-opus-4-8"), (0, "claude-sonnet-4-6")):
        for day, size in enumerate((5000, 20_000, 190_000) * 2):
            at, session = CHANGE + timedelta(7 * week + day, hours=1), f"s{week}-{day}"
            booted = lines.step(at - timedelta(seconds=1), session, read=4000, model=model)
            team.write("all.jsonl", booted, *wake_up(at, session, size, 4, model=model))
    result = compare(team)
    assert result["cost_per_working_step"]["high"] > 0
    assert (result["verdict"], result["is_matched"]) == ("cheaper", True)
    assert result["cost_per_matched_step"]["change"] == pytest.approx(-0.4)
    assert "Matched by the size of its history, a step cost 40% less" in result["sentence"]
