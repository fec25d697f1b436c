import json
import socket

import pytest

from seatmeter.reports.weekly import output as files
from tests.lines import step

MONDAY = "2026-12-21T08:00"


@pytest.fixture(autouse=True)
def worked(team, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))


def problems(team, now, *options):
    result = team.run("status", "--format", "json", *options, now=now, status=None)
    status = json.loads(result.out)
    assert (result.status, status["ok"]) == ((3, False) if status["problems"] else (0, True))
    return " ".join(status["problems"])


def test_status_shows_machines_runs_mail_and_what_is_next(team, post):
    team.run("run", now=MONDAY)
    status = team.json("status", now="2026-12-21T09:00")
    assert [(m["machine"], m["state"]) for m in status["machines"]] == [("studio", "ok")]
    assert [run["exit_status"] for run in status["runs"]] == [0]
    assert [(mail["key"], mail["state"]) for mail in status["outbox"]] == [("2026-12-14", "sent")]
    assert status["next_report"]["at"] == "2026-12-28T08:00:00+00:00"


def test_status_works_before_anything_was_synced(team):
    assert "No machine has been synced yet" in team.run("status").out
    team.settings(machines={"new": team.claude})
    assert "new: it has never been synced" in problems(team, MONDAY)


def test_a_schedule_that_has_stopped_is_a_problem(team):
    team.run("status", "--alive", now=MONDAY, status=1)
    team.run("run", now=MONDAY)
    team.run("status", "--alive", now=MONDAY)
    found = problems(team, "2026-12-29")
    assert "The last run was 7 days ago" in found
    assert "has been due since Mon Dec 28 08:00" in found
    assert "studio: last synced 7 days ago" in found
    assert "studio" not in problems(team, "2026-12-29", "--stale-after", "240")
    team.run("status", "--alive", now="2026-12-29", status=1)


def test_a_machine_that_is_off_is_a_problem_until_retired_but_the_hub_is_alive(team):
    machines = {"studio": team.claude, "off": team.folder / "missing"}
    team.settings(machines=machines)
    team.run("run", now=MONDAY, status=3)
    assert problems(team, MONDAY).startswith("off: ")
    team.run("status", "--alive", now=MONDAY)
    team.settings("[machines.off]\nretired = true", machines={"studio": team.claude})
    team.run("run", now=MONDAY)
    assert not problems(team, MONDAY)


def test_a_run_that_failed_is_a_problem_and_leaves_its_week_due(team, post, monkeypatch):
    def full_disk(*_, **__):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(files, "write_report", full_disk)
        assert team.run("run", now=MONDAY, status=None).status
    assert "No space left" in problems(team, MONDAY)
    team.run("run", now=MONDAY)
    assert (post.subjects[-1], problems(team, MONDAY)) == ("2026-12-14", "")


def test_a_run_that_never_ended_is_told_from_one_under_way(team):
    team.sql("insert into run (started_at) values (%s) returning id", MONDAY)
    assert not problems(team, MONDAY)
    assert "has not ended" in team.run("status", "--alive", now="2026-12-21T09:30", status=1).err
    team.sql("update run set backend_pid = 0 returning id")
    assert "was killed" in problems(team, MONDAY)


def test_skipped_lines_and_unpriced_models_are_listed_within_80_columns(team, post):
    post.settings(to=f"{'long' * 15}@example.com")
    team.write("s1.jsonl", step("2026-12-15T11:00:00Z", model="house-model-" + "7" * 80))
    for number in range(12):
        team.write(f"{'d' * 90}{number}.jsonl", b'{"type": "assistant", "message": {"usage"\n')
    team.run("run", now=MONDAY)
    brief, full = (team.run("status", *options, now=MONDAY, status=3).out for options in ([], ["--all"]))
    assert "and 2 more: see `seatmeter status --all`" in brief
    assert (full.count("damaged line"), "house-model-7" in full) == (12, True)
    assert max(map(len, full.splitlines())) <= 80


def test_an_unpriced_model_is_a_problem_only_while_it_is_in_use(team):
    team.write("s1.jsonl", step("2026-12-15T11:00:00Z", model="house-model"))
    team.run("sync", now=MONDAY)
    assert "There is no price for house-model. Run `seatmeter prices update`" in problems(team, MONDAY)
    team.write("s1.jsonl", step("2026-12-23T11:00:00Z"))
    team.run("sync", now="2026-12-24")
    assert not problems(team, "2026-12-24")


def test_a_backup_that_failed_is_a_problem(team):
    team.settings(f'[backup]\nfolder = "{team.folder}/unmounted/backups"')
    team.run("run", now=MONDAY, status=3)
    assert "No backup was written to" in problems(team, MONDAY)


def test_a_chat_message_that_waits_is_a_problem(team):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        team.settings(f'[chat]\nurls = ["json://127.0.0.1:{closed.getsockname()[1]}/hook"]')
        team.run("run", now=MONDAY, status=3)
    assert "A chat message is waiting" in problems(team, MONDAY)


def test_a_budget_that_is_spent_is_a_problem(team):
    team.run("sync", now="2026-12-16")
    for budget, is_spent in ((100, False), (0.001, True)):
        team.settings(f"[accounts.team]\nweekly_budget_usd = {budget}")
        assert ("budget" in problems(team, "2026-12-16")) == is_spent
