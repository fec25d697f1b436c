"""An OpenRig team: timers, broadcasts, queue items and chains."""

import json
from datetime import timedelta

import pytest

from tests.lines import MONDAY, call, prompt, seat, step, tool_result
from tests.team import SHARED, needs_shared

REMINDER = "Check the queue and the seats."
A, B, C = (f"qitem-20261214090000-0000000{letter}" for letter in "abc")


def nudge(at, item, session="s1"):
    text = f"From: dev-lead@shop\nTo: dev-builder@shop\n---\nQueue handoff: {item} - check your queue."
    return prompt(at, session, text)


def rig(at, line, result="", session="s1"):
    return [
        step(at, session, tools=[call("Bash", f"toolu_{at}", command=f"rig {line}")]),
        tool_result(at + 1, session, call=f"toolu_{at}", output=json.dumps(result)),
    ]


@needs_shared
def test_every_step_of_a_real_team_has_its_true_seat_kind_trigger_item_and_chain(team):
    team.env |= {"CLAUDE_CONFIG_DIR": str(SHARED / "openrig/claude"), "CODEX_HOME": str(SHARED / "openrig/codex")}
    team.run("sync")
    truth = json.loads((SHARED / "openrig/truth.json").read_text())
    fields = "seat", "kind", "trigger", "idle", "starts_wake_up", "item", "chain"
    steps = team.sql("""select message_id, seat, kind, trigger, idle, starts_wake_up, queue_item, chain
        from charge where steps = 1""")
    assert {id: rest for id, *rest in steps} == {
        each["id"]: [each[field] for field in fields] for each in truth["calls"] if each["purpose"] == "turn"
    }
    for by, sums in ("queue_item", truth["by_item"]), ("chain", truth["by_chain"]):
        costs = {row[by] or "none": row["cost_usd"] for row in team.json("usage", "--by", by)["rows"]}
        assert costs == pytest.approx({name: each["cost_usd"] for name, each in sums.items()}, abs=1e-5)
    # Each item opens one task, and the one whose hand-off was refused is taken up a second time.
    assert team.sql(
        "select count(*) as tasks, count(distinct queue_item) from charge where starts_task and chain is not null"
    ) == [(15, 14)]


def test_prompts_of_one_length_at_even_intervals_are_a_timer_however_they_are_loaded(team):
    cases = {
        "three": (REMINDER, [0, 600, 1210], "watchdog"),
        "jittery": ("continue", [0, 600, 1230, 1820, 2440], "watchdog"),
        "few-and-short": ("continue", [0, 600, 1200, 1800], "human"),
        "too-short": ("yes", [0, 600, 1200, 1800, 2400], "human"),
        "uneven": (REMINDER, [0, 600, 1300, 1800, 2600], "human"),
        "daily": (REMINDER, [0, 86400, 172800], "human"),
    }
    for turn in range(5):
        for name, (text, times, _) in cases.items():
            for at in times[turn : turn + 1]:
                team.write(
                    f"{name}.jsonl", prompt(at, name, text), step(at + 1, name, tools=["$ rig capture dev@shop"])
                )
        team.run("sync")
    found = team.sql("select session_id, trigger, idle, count(*) from charge group by 1, 2, 3")
    assert set(found) == {(name, by, by != "human", len(times)) for name, (_, times, by) in cases.items()}


def test_a_coordinator_that_polls_is_warned_of_and_a_seat_that_hands_off_work_is_not(team):
    seats = {"coordinator": "$ rig capture dev-builder@shop", "reviewer": f"$ rig queue handoff-and-complete {A}"}
    for name, tool in seats.items():
        team.write(f"{name}.jsonl", seat(name, name))
        for at in range(0, 6 * 3600, 603):
            steps = step(at + 2, name, read=900_000, tools=[tool]), step(at + 9, name, read=900_000, text="Done.")
            team.write(f"{name}.jsonl", prompt(at, name, REMINDER), *steps)
    team.run("sync")
    for minutes in (55, 121):
        active = team.json("now", now=MONDAY + timedelta(minutes=minutes))["contexts"]
        assert {each["seat"]: each["runaway"] for each in active} == {"coordinator": "idle_wake_ups", "reviewer": None}
    findings = team.json("explain", now=MONDAY + timedelta(weeks=1))["findings"]
    assert [each["seats"] for each in findings if each["policy"] == "no_idle"] == [["coordinator"]]


def test_items_chains_and_broadcasts_do_not_depend_on_which_seat_is_loaded_first(team):
    claim_c = rig(101, f"queue claim {C}", {"qitemId": C, "handedOffFrom": B}, "s2")
    team.write("s2.jsonl", nudge(100, C, "s2"), *claim_c, prompt(203, "s2", "It shipped."), step(204, "s2"))
    team.write("s1.jsonl", nudge(0, A), step(1, tools=["Agent"]), step(2, agentId="a1"))
    team.run("sync")
    team.write("s1.jsonl", prompt(10, text="<task-notification>"), step(11, tools=["Edit"]))
    team.write("s1.jsonl", *rig(20, f"queue claim {B}", {"qitemId": B, "handedOffFrom": A}))
    team.write("s1.jsonl", prompt(199), *rig(200, "broadcast --rig shop 'It shipped.' | tail -1"))
    team.run("sync")
    assert team.sql("select trigger, queue_item, chain, starts_task from charge order by at") == [
        ("queue", A, A, True),
        ("spawn", A, A, False),
        ("task_notification", A, A, False),
        ("task_notification", B, A, True),
        ("queue", C, A, True),
        ("human", None, None, False),
        ("agent_message", None, None, False),
    ]
    team.settings('[machines.studio]\nprivate = ["/work"]')
    team.run("sync")
    assert team.sql("select distinct chain from charge union all select chain from queue_chain") == [(None,)]
