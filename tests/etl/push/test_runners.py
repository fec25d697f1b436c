"""Machines that live for minutes, and push under one name."""

import copy
from datetime import UTC, timedelta

from seatmeter.db.database import Lock, connect, locked
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.periods import Period
from tests.lines import MONDAY, step


def runner_of(laptop, number, settings=""):
    runner = copy.copy(laptop)
    runner.home, runner.claude = laptop.folder / f"job-{number}", laptop.folder / f"job-{number}-claude"
    runner.env = laptop.env | {"SEATMETER_HOME": str(runner.home), "CLAUDE_CONFIG_DIR": str(runner.claude)}
    runner.home.mkdir()
    runner.settings(settings)
    return runner


def test_runners_need_no_settings_wait_for_no_other_and_are_never_missed(team, laptop):
    team.settings(f'[machines.ci]\ntemporary = true\nlogin = "{laptop.login}"')
    team.run("sync", now=MONDAY)
    with connect(laptop.conninfo) as other_runner, locked(other_runner, Lock.MACHINE, "ci"):
        for number in range(2):
            runner = runner_of(laptop, number)
            runner.write(f"s{number}.jsonl", step(number, f"s{number}"))
            assert runner.run("sync", now=MONDAY + timedelta(number)).out.startswith("ci: read")
    assert runner_of(laptop, "with no agent").run("sync", now=MONDAY + timedelta(2)).out == "ci: nothing new\n"
    later = MONDAY + timedelta(28)
    team.run("sync", now=later)
    assert [(row["machine"], row["steps"]) for row in team.json("usage", "--by", "machine")["rows"]] == [("ci", 2)]
    assert unseen(team.db, Period(MONDAY, later), later, UTC) == []
    assert team.json("status", now=later)["machines"][0]["state"] == "temporary"


def test_a_runner_can_say_that_it_is_temporary_and_the_hub_can_overrule_it(team, laptop):
    runner_of(laptop, 1, "[machines.ci]\ntemporary = true").run("sync")
    for says, is_temporary in (("", True), ("account = 'team'", True), ("temporary = false", False)):
        team.settings(says and f"[machines.ci]\npush = true\n{says}")
        team.run("sync")
        assert team.sql("select temporary from machine where machine = 'ci'") == [(is_temporary,)]


def test_work_that_a_runner_could_not_send_or_a_restore_took_away_is_no_saving(team, laptop):
    team.settings(f'[machines.ci]\ntemporary = true\nlogin = "{laptop.login}"')
    team.run("sync", now=MONDAY)
    runner_of(laptop, 1, "[machines").run("sync", now=MONDAY + timedelta(0.5), status=2)
    assert "its settings are wrong" in team.run("status", now=MONDAY + timedelta(1), status=3).out
    runner_of(laptop, 2).run("sync", now=MONDAY + timedelta(2))
    team.run("sync", now=MONDAY + timedelta(14))
    team.run("backup", file := team.folder / "then.dump")
    team.run("restore", file, "--replace", now=MONDAY + timedelta(16))
    weeks = [Period(MONDAY + timedelta(days), MONDAY + timedelta(days + 7)) for days in (0, 7, 14)]
    causes = [[g.cause for g in unseen(team.db, week, week.end, UTC) if g.machine == "ci"] for week in weeks]
    assert causes == [["failed_runner"], [], ["failed_runner"]]
