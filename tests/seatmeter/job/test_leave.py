"""A laptop's silence is a note until its history is at risk, and a laptop that is gone is not missed for ever."""

import json
import shutil

import pytest

from seatmeter.job import run
from tests.etl.push.test_runners import runner_of
from tests.reports.costs.test_coverage import day, gaps, sync, work


def status(team, number, *options):
    sync(team, number)
    found = json.loads(team.run("status", "--format", "json", *options, now=day(number), status=None).out)
    return {row["machine"]: row["state"] for row in found["machines"] if row["pushes"]}, found


def test_silence_is_a_problem_only_once_the_clean_up_is_near(team, laptops):
    usual, brief = laptops("usual"), laptops("brief")
    (brief.claude / "settings.json").write_text('\ufeff{"cleanupPeriodDays": 7}', "utf-8")
    for number, laptop in enumerate((usual, brief)):
        work(laptop, number)
        sync(laptop, 2)
    states, found = status(team, 7)
    assert (states, found["ok"], len(found["notes"])) == ({"usual": "away", "brief": "away"}, True, 2)
    assert status(team, 7, "--stale-after", "72")[0] == {"usual": "stale", "brief": "stale"}
    [problem] = status(team, 26)[1]["problems"]
    assert problem.startswith("brief: last synced 24 days ago, and it deletes transcripts after 7 days.")
    assert status(team, 28)[0] == {"usual": "stale", "brief": "stale"}
    states, found = status(team, 63)
    assert (states, found["ok"], gaps(team, 8)) == ({"usual": "gone", "brief": "gone"}, True, {})


@pytest.mark.parametrize(("now", "beats"), [(20, 1), (28, 0)])
def test_the_heartbeat_stops_when_history_is_at_risk(team, laptop, monkeypatch, now, beats):
    calls = []
    monkeypatch.setattr(run, "call_heartbeat", calls.append)
    team.settings('heartbeat_url = "http://127.0.0.1:9/beat"\n[backup]\nenabled = false')
    sync(laptop, 1)
    team.run("run", now=day(now), status=0 if beats else 3)
    assert len(calls) == beats


def test_a_new_laptop_on_the_same_login_takes_the_old_ones_place(team, laptop):
    work(laptop, 1)
    sync(laptop, 2)
    sync(team, 2)
    new = runner_of(laptop, 2, "[machines.new]")
    work(new, 3)
    sync(new, 30)
    states, found = status(team, 30)
    assert (states, found["ok"], gaps(team, 3)) == ({"laptop": "replaced", "new": "ok"}, True, {})
    assert "laptop was replaced" in gaps(team, 0)["silent"].text


def test_a_hub_that_runs_no_agents_is_no_failing_machine(team):
    shutil.rmtree(team.claude)
    assert "no machine has pushed yet" in team.run("sync").out
    assert team.json("status")["machines"] == []
