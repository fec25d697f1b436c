"""What today's client writes, and the cases from public bug reports."""

import json

import pytest

from tests.etl.reading import evidence_of
from tests.lines import attachment, prompt, step
from tests.team import SHARED, needs_shared

CASES = SHARED / "field-cases"


def title(name, session):
    return {"type": "custom-title", "customTitle": name, "sessionId": session}


def usage(team, by, *columns):
    return {row[by]: tuple(row[column] for column in columns) for row in team.json("usage", "--by", by)["rows"]}


@needs_shared
def test_the_files_of_2_1_358_give_their_totals_and_all_their_seats(team):
    folder = SHARED / "claude-code" / "2.1.358"
    expected = json.loads((folder / "expected.json").read_text())
    team.settings(machines={"m": folder})
    team.run("sync")
    total = team.json("usage")["total"]
    assert {name: total[name] for name in expected["total"]} == pytest.approx(expected["total"], abs=0.00006)
    assert usage(team, "seat", "steps") == {seat: (steps,) for seat, steps in expected["steps_by_seat"].items()}
    assert len(expected["steps_by_seat"]) == 16

    woken_by_another_session = json.loads((folder / "billed.ndjson").read_text().splitlines()[31])["id"]
    assert team.sql("select trigger from charge where message_id = %s", woken_by_another_session) == [
        ("agent_message",)
    ]
    compacted = team.sql("select right(session_id, 2) as id, seat from charge where kind = 'compaction' order by 1")
    assert compacted == [("02", "m"), ("21", "orch-lead@shop")]
    assert team.sql("select distinct login from charge") == [("key",)]
    assert team.sql("select from transcript_file where drift is not null or skipped_lines > 0 or ends_torn") == []


@needs_shared
@pytest.mark.parametrize(
    ("case", "by", "expected"),
    [
        ("peer-message", "trigger", {"human": (1, 0.40), "agent_message": (30, 12.00)}),
        ("loop-tick", "trigger", {"human": (1, 0.40), "scheduled": (1, 0.40)}),
        ("gateway-zero-first-line", "seat", {"studio": (1, 0.0045)}),
        ("gateway-estimate-first-line", "seat", {"studio": (1, 0.0342)}),
        ("nested-subagent", "seat", {"builder": (2, 0.009), "studio": (1, 0.0045)}),
    ],
)
def test_a_field_case_gives_its_steps_and_cost(team, case, by, expected):
    team.env["CLAUDE_CONFIG_DIR"] = str(CASES / case)
    team.run("sync")
    assert usage(team, by, "steps", "cost_usd") == {name: pytest.approx(row) for name, row in expected.items()}
    idle = team.sql("select count(*) from charge where idle")[0].count
    assert idle == {"peer-message": 30, "loop-tick": 1}.get(case, 0)


@needs_shared
def test_tasks_from_another_session_are_tasks_as_those_from_a_teammate_are(team):
    team.settings(machines={"a": CASES / "peer-tasks"})
    team.run("sync")
    assert team.sql("select count(*) from step where trigger = 'agent_message' and starts_task") == [(10,)]


@needs_shared
@pytest.mark.parametrize(
    ("case", "hits"),
    [
        ("fable-limit-text", [("model", "Fable", "2026-12-25 10:00")]),
        ("fable-limit-quota", [("model", "Fable", "2026-12-25 10:00")]),
        ("spend-limit", [("overage", "", None)]),
    ],
)
def test_a_limit_in_a_field_case_is_named_for_what_it_is(team, case, hits):
    team.env["CLAUDE_CONFIG_DIR"] = str(CASES / case)
    team.run("sync")
    query = "select distinct limit_type, limit_name, to_char(resets_at, 'YYYY-MM-DD HH24:MI') from meter_sighting"
    assert team.sql(query) == hits


@needs_shared
@pytest.mark.parametrize(
    ("case", "config", "steps"),
    [
        ("cowork-folder", "", 2),
        ("cowork-as-machine", "", 1),
        ("second-profile", "", 1),
        ("comma-config-dirs", "{0}/a,{0}/b", 2),
        ("comma-config-dirs", "{0}/a, {0}/b,", 2),
    ],
)
def test_the_usual_folders_are_read_and_a_second_profile_is_not(team, case, config, steps):
    team.env |= {"HOME": str(CASES / case / "home"), "CLAUDE_CONFIG_DIR": config.format(CASES / case)}
    if (listed := CASES / case / "seatmeter.toml").exists():
        team.settings(listed.read_text().replace('timezone = "UTC"', ""))
    said = team.run("sync")
    total = team.json("usage")["total"]
    assert (total["steps"], total["cost_usd"]) == (steps, pytest.approx(steps * 0.0045))
    assert team.sql("select from transcript_file where skipped_lines > 0 or path like '%%audit%%'") == []
    assert (".claude-work" in said.out + said.err) == (case == "second-profile")


def test_each_step_has_the_login_in_force_at_its_place_in_the_file():
    def route(credential):
        return {"type": "api-request-route", "credential": credential, "sessionId": "s1"}

    def owner(account):
        return {"type": "session-owner", "accountUuid": account, "sessionId": "s1"}

    lines = [step(0), owner("a"), step(1), route("key"), step(2), route("oauth"), step(3), owner("b"), step(4)]
    assert [each.login for each in evidence_of(*lines).sightings] == ["", "a", "key", "a", "b"]


def test_a_fork_does_not_take_its_parents_steps_whichever_is_loaded_first(team):
    for number in range(4):
        parent, fork = f"parent-{number}", f"fork-{number}"
        copy = step(0, fork, id=f"x{number}", requestSessionId=parent)
        team.write(f"{fork}.jsonl", title("dev-qa@shop", fork), copy, step(9, fork))
        if number == 0:
            team.run("sync")
        team.write(f"{parent}.jsonl", title("dev-lead@shop", parent), step(0, parent, id=f"x{number}"))
    team.run("sync")
    assert usage(team, "seat", "steps") == {"dev-lead@shop": (4,), "dev-qa@shop": (4,)}


def test_a_suffix_of_two_words_is_dropped_only_where_a_session_has_the_plain_name(team):
    names = ["dev-lead@shop-wobbly-quill", "dev-qa@my-big-shop", "dev-lead@shop"]
    for name in names:
        team.write(f"{name}.jsonl", title(name, name), title("dev-aaa@renamed", name), step(0, name))
        team.run("sync")
    assert usage(team, "seat", "steps") == {"dev-lead@shop": (2,), "dev-qa@my-big-shop": (1,)}


@pytest.mark.parametrize("message_id", ["chatcmpl-7f3a9c21e8b44d06", "5b8c805f-e292-4a7f-8abe-5b506462bb0d", "relay"])
def test_a_gateways_opening_line_is_part_of_its_response(message_id):
    lines = []
    for at in (0, 10):
        id = message_id.replace("7f", str(10 + at))
        opening = step(at + 1, output=0, message={"id": id, "stop_reason": None})
        lines += [prompt(at), opening, *[step(at + 2, input=1000 + at, message={"id": id})] * 2]
    assert [each.input_tokens for each in evidence_of(*lines).sightings] == [1000, 1010]


def test_a_compactions_call_costs_money_in_the_context_that_it_compacted_but_is_no_step(team):
    def logged(at, history):
        sent = {"model": "claude-opus-4-8", "from": {"runs": [history, {"agentId": "model-calls"}]}}
        came = {"requestId": f"req_{at}", "usage": {"input_tokens": 200_000, "output_tokens": 0}}
        return [
            attachment("model_call", at, **part) | {"agentId": "model-calls"}
            for part in ({"sent": sent}, {"came": came})
        ]

    team.write("s1.jsonl", step(0, output=0), step(1, output=0, agentId="a1"))
    for line in [*logged(5, {}), *logged(6, {"agentId": "a1"})]:
        team.write("s1/subagents/model-calls/calls.jsonl.record", line)
        team.run("sync")
    rows = team.sql("select context, sum(cost_usd) from charge group by context")
    assert dict(rows) == {"s1": 1, "s1/a1": 1} and team.json("usage")["total"]["steps"] == 2
