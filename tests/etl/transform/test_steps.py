import pytest

from tests.lines import MONDAY, compaction, prompt, seat, step


def totals(team):
    team.run("sync")
    return team.json("usage")["total"]


def steps(team, *columns):
    team.run("sync")
    return [tuple(row[column] for column in columns) for row in team.json("steps")["rows"]]


@pytest.mark.parametrize("syncs_between", [False, True])
def test_a_response_keeps_its_greatest_output_its_earliest_time_and_all_its_tools(team, syncs_between):
    for line in (step(0, id="a", output=5, tools=["Read"]), step(3, id="a", output=90, tools=["Edit"])):
        team.write("s1.jsonl", line)
        if syncs_between:
            team.run("sync")
    assert steps(team, "at", "output_tokens", "actions", "kind") == [(MONDAY.isoformat(), 90, "Edit,Read", "edit")]


def test_a_step_that_is_only_nested_belongs_to_its_agent(team):
    nested = {"type": "agent_progress", "agentId": "a1", "message": step(1, id="a") | {"sessionId": None}}
    team.write("s1.jsonl", prompt(0) | {"type": "progress", "message": None, "data": nested})
    assert steps(team, "context", "trigger") == [("s1/a1", "spawn")]
    team.write("s1/subagents/agent-a1.jsonl", step(1, id="a", agentId="a1", output=300))
    assert steps(team, "context", "output_tokens") == [("s1/a1", 300)]


def test_a_fork_does_not_count_its_parents_steps_again_and_its_first_step_is_no_boot(team):
    copied = step(0, "fork", id="a", write=50_000, forkedFrom={"sessionId": "s1"})
    team.write("fork.jsonl", seat("forker", "fork"), copied, step(9, "fork", write=51_000))
    assert steps(team, "seat") == [("forker",), ("forker",)]
    team.write("s1.jsonl", seat("parent"), step(0, id="a", write=50_000))
    assert steps(team, "seat", "is_boot", "rebuilt_tokens") == [("parent", True, 0), ("forker", False, 50_000)]


def test_a_side_question_leaves_the_step_with_the_main_thread(team):
    team.write("s1/subagents/agent-a1.jsonl", step(id="a", agentId="a1", requestId="r2"))
    team.run("sync")
    team.write("s1.jsonl", step(id="a", requestId="r1"))
    assert steps(team, "context") == [("s1",)]


def test_a_gateways_constant_id_is_told_apart_by_request_or_else_by_counts(team):
    relay = {"id": "relay"}
    team.write(
        "s1.jsonl",
        *(step(at, message=relay, requestId=request) for at, request in ((0, "r1"), (1, "r1"), (2, "r2"))),
        *(step(at, message=relay, input=tokens) for at, tokens in ((3, 10), (4, 10), (5, 20))),
    )
    assert totals(team)["steps"] == 4


def test_an_advisor_adds_cost_under_its_own_model_but_no_step_and_no_context(team):
    calls = [
        {"type": "message", "input_tokens": 1000, "output_tokens": 50},
        {"type": "advisor_message", "input_tokens": 1_000_000, "model": "claude-opus-4-8"},
        {"type": "message", "input_tokens": 1200, "output_tokens": 50},
    ]
    team.write("s1.jsonl", step(input=2200, model="claude-sonnet-4-6", usage={"iterations": calls}))
    assert steps(team, "context_tokens", "input_tokens", "cost_usd") == [(1200, 1_002_200, pytest.approx(5.0081))]
    rows = team.json("usage", "--by", "model")["rows"]
    assert [(row["model"], row["steps"]) for row in rows] == [("claude-opus-4-8", 0), ("claude-sonnet-4-6", 1)]


@pytest.mark.parametrize(("first_output", "billed_input"), [(40, 3000), (0, 1000)])
def test_a_call_before_a_fallback_is_billed_if_it_produced_output(team, first_output, billed_input):
    calls = [
        {"type": "message", "input_tokens": 2000, "output_tokens": first_output},
        {"type": "fallback_message", "input_tokens": 1000, "output_tokens": 100},
    ]
    team.write("s1.jsonl", step(input=1000, usage={"iterations": calls}))
    total = totals(team)
    assert (total["steps"], total["input_tokens"], total["output_tokens"]) == (1, billed_input, 100 + first_output)


def test_a_step_with_no_stop_reason_has_output_that_is_a_lower_bound(team):
    team.write("s1.jsonl", step(0, message={"stop_reason": None}), step(1))
    assert steps(team, "output_is_lower_bound") == [(True,), (False,)]


@pytest.mark.parametrize(
    ("text", "fields", "limit", "resets"),
    [
        ("You've hit your weekly limit · resets Mon 12:00am", {}, "seven_day", "2026-12-21 00:00"),
        ("You've hit your limit · resets 1pm (Europe/Berlin)", {}, "five_hour", "2026-12-14 12:00"),
        ("You've hit your limit · resets Dec 17, 1:30pm (UTC)", {}, "seven_day", "2026-12-17 13:30"),
        ("You're out of extra usage · resets 2pm (UTC)", {}, "overage", "2026-12-14 14:00"),
        ("API Error: Rate limit reached", {}, "throttled", None),
        ("You've hit your Fable limit · resets Dec 17, 10am (UTC)", {}, "model", "2026-12-17 10:00"),
        ("You've reached your Fable 5 limit", {}, "model", None),
        ("You've hit your weekly Opus limit · resets Dec 17, 10am (UTC)", {}, "model", "2026-12-17 10:00"),
        ("You've hit your org's monthly spend limit", {}, "overage", None),
        ("You've hit your weekly design limit · resets Dec 17, 10am (UTC)", {}, "unknown", "2026-12-17 10:00"),
        ("Slow down · resets Dec 17, 10am (UTC)", {}, "unknown", "2026-12-17 10:00"),
        ("You've hit your limit · resets Jan 1, 10am (UTC)", {}, "unknown", "2027-01-01 10:00"),
        ("", {"quotaLimits": {"rateLimitType": "seven_day_opus"}}, "model", None),
        ("", {"quotaLimits": {"rateLimitType": "seven_day_design"}}, "unknown", None),
        ("", {"quotaLimits": {"rateLimitType": "seven_day", "resetsAt": 1797512400}}, "seven_day", "2026-12-17 13:00"),
    ],
)
def test_a_limit_hit_is_an_event_with_its_type_and_reset(team, text, fields, limit, resets):
    team.write("s1.jsonl", step(model="<synthetic>", text=text, error="rate_limit", **fields))
    assert totals(team)["steps"] == 0
    assert team.sql("select limit_type, to_char(resets_at, 'YYYY-MM-DD HH24:MI') from meter_sighting") == [
        (limit, resets)
    ]


@pytest.mark.parametrize(
    ("at", "fields", "cause"),
    [
        (10, {"model": "claude-sonnet-4-6"}, "model_changed"),
        (3700, {}, "expired"),
        (3500, {}, "unknown"),
        (10, {"message": {"diagnostics": {"cache_miss_reason": {"type": "tools_changed"}}}}, "tools_changed"),
        (10, {"message": {"diagnostics": {"cache_miss_reason": {"type": "unavailable"}}}}, "unknown"),
        (10, {"effort": "high"}, "effort_changed"),
    ],
)
def test_a_rebuild_has_its_cause(team, at, fields, cause):
    team.write("s1.jsonl", step(0, write=100_000, effort="low"), step(at, read=20_000, write=81_000, **fields))
    assert steps(team, "rebuilt_tokens", "rebuild_cause") == [(0, None), (80_000, cause)]


def test_a_five_minute_cache_expires_by_the_latest_write_and_costs_the_extra_over_reading(team):
    team.write(
        "s1.jsonl", step(0, write=50_000), step(5, read=50_000, write=50_000, hour=False),
        step(6, read=100_000), step(400, write=100_000, hour=False),
    )  # fmt: skip
    assert steps(team, "rebuild_cause", "rebuild_usd")[-1] == ("expired", pytest.approx(0.1 * (6.25 - 0.5)))


def test_boots_compactions_and_small_losses_are_no_rebuilds(team):
    team.write(
        "s1.jsonl", step(0, write=100_000), compaction(5), step(10, write=40_000), step(20, read=39_000, write=2000)
    )
    assert steps(team, "rebuilt_tokens", "is_boot") == [(0, True), (0, False), (0, False)]


def test_a_first_step_after_missing_history_is_no_boot(team):
    team.write("s1.jsonl", prompt(0, parentUuid="gone"), step(1, read=400_000, parentUuid="u1"))
    assert steps(team, "is_boot") == [(False,)]
