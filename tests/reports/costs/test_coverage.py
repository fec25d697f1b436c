"""What was seen of each machine. The clean-up goes by files' times, so these tests set them."""

import os
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from seatmeter.etl.sources.local import LocalSource
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.periods import Period
from tests.lines import prompt, step
from tests.team import SHARED, needs_shared


def day(number):
    """Day 0 is a Monday."""
    return datetime(2026, 10, 5, tzinfo=UTC) + timedelta(number)


def work(team, *days, folder=None):
    for number in days:
        at = day(number + 0.5)
        path = team.write(f"s{number}.jsonl", prompt(at, f"s{number}"), step(at, f"s{number}"), folder=folder)
        os.utime(path, (at.timestamp(), at.timestamp()))


def clean_up(team, today, keep=30):
    for path in team.claude.rglob("*.jsonl"):
        if path.stat().st_mtime < day(today - keep).timestamp():
            path.unlink()


def sync(team, number, status=0):
    return team.run("sync", now=day(number).isoformat(), status=status)


def gaps(team, week, now=None):
    found = unseen(team.db, Period(day(7 * week), day(7 * week + 7)), day(now or 7 * week + 7.3), UTC)
    return {gap.cause: gap for gap in found}


def test_a_machine_that_was_reached_and_did_no_work_is_seen(team):
    work(team, 1)
    sync(team, 7.1)
    assert gaps(team, 1)["silent"].text == "studio has not reported since Monday, Oct 12 at 02:24."
    sync(team, 14.1)
    assert gaps(team, 1) == {}


def test_a_period_that_still_runs_allows_a_days_lag(team):
    sync(team, 1)
    assert (list(gaps(team, 0, now=1.9)), list(gaps(team, 0, now=2.1))) == ([], ["silent"])


@pytest.mark.parametrize(
    ("path", "left"), [(None, "nothing"), (None, "projects"), ("", "history.jsonl"), ("projects", "projects")]
)
def test_a_folder_that_has_vanished_is_not_seen_until_it_is_back(team, path, left):
    if path is not None:
        team.settings(machines={"studio": team.claude / path})
    work(team, 1)
    sync(team, 7.1)
    work(team, 8)
    away = (team.claude / "projects").rename(team.folder / "away")
    if left == "projects":
        (team.claude / left).mkdir()
    elif left != "nothing":
        (team.claude / left).write_text("{}\n")
    assert "are gone. Check that its disk is mounted" in sync(team, 14.1, status=3).err
    sync(team, 50, status=3)
    assert gaps(team, 1)["silent"].text.startswith("A folder of studio's transcripts has been missing since Monday")

    away.replace(team.claude / "projects")
    sync(team, 51)
    assert (gaps(team, 1), team.json("usage")["total"]["steps"]) == ({}, 2)


def test_one_vanished_folder_of_two_is_a_gap_and_the_other_is_still_read(team):
    second = team.folder / "second"
    team.settings(f'[machines.studio]\npath = ["{team.claude}", "{second}"]')
    work(team, 1, folder=second)
    sync(team, 7.1)
    shutil.rmtree(second / "projects")
    work(team, 8)
    assert str(second) in sync(team, 14.1, status=3).err
    assert (list(gaps(team, 1)), team.json("usage")["total"]["steps"]) == (["silent"], 2)
    team.settings(machines={"studio": team.claude})
    sync(team, 14.2)
    assert gaps(team, 1) == {}


def test_a_usual_folder_is_still_read_where_the_environment_no_longer_names_it_and_may_move(team):
    work(team, 1)
    sync(team, 2)
    team.env["CLAUDE_CONFIG_DIR"] = str(team.folder / "moved")
    work(team, 2)
    sync(team, 3)
    assert team.json("usage")["total"]["steps"] == 2
    team.claude.rename(team.folder / "moved")
    sync(team, 7.1)
    assert gaps(team, 0) == {}


def test_a_long_holiday_whose_clean_up_empties_the_folder_is_seen(team):
    work(team, 1)
    sync(team, 34.5)
    shutil.rmtree(team.claude / "projects" / "-work")
    sync(team, 35.1)
    assert gaps(team, 4) == {}


def test_a_machine_back_after_six_weeks_has_lost_the_first_two(team):
    work(team, -25, -24, 5)
    sync(team, 5.6)
    work(team, 6)
    clean_up(team, 7)
    sync(team, 7)
    work(team, 9, 16, 23, 30, 48)
    clean_up(team, 49)
    sync(team, 49)
    assert [list(gaps(team, week, now=50)) for week in range(5)] == [[], ["cleaned_up"], ["cleaned_up"], [], []]
    lost = gaps(team, 1)["cleaned_up"]
    assert (lost.start, lost.end, lost.may_still_come) == (day(7), day(19), False)
    assert "studio's work from Oct 12 to Oct 24 is unknown" in team.run("status", now=day(49)).out


@pytest.mark.parametrize("later", [(9, 48), (1, 6)], ids=["new sessions", "the same ones resumed"])
def test_a_machine_back_after_six_weeks_with_all_its_files_has_lost_nothing(team, later):
    work(team, 1, 6)
    sync(team, 7)
    work(team, *later)
    if later == (1, 6):
        for path in team.claude.rglob("*.jsonl"):
            os.utime(path, (day(48).timestamp(),) * 2)
    sync(team, 49)
    assert gaps(team, 1) == {}


def test_a_file_whose_name_every_session_has_is_no_proof_that_nothing_was_deleted(team):
    for number in (6, 48):
        calls = team.write(f"s{number}/model-calls/calls.jsonl.record")
        os.utime(calls, (day(number + 0.6).timestamp(),) * 2)
        sync(team, number + 1)
        calls.unlink()
    assert list(gaps(team, 1)) == ["cleaned_up"]


def test_a_clean_up_that_keeps_only_a_week_is_noticed(team):
    work(team, 6)
    sync(team, 7)
    work(team, 8, 15, 20)
    clean_up(team, 21, keep=7)
    sync(team, 21)
    assert gaps(team, 1)["cleaned_up"].end == day(15.5)


def test_a_first_sync_has_not_seen_what_the_clean_up_took_before_it(team):
    work(team, 2, 9, 16, 23, 44)
    clean_up(team, 45)
    sync(team, 45)
    assert [list(gaps(team, week, now=45)) for week in (1, 2, 3)] == [["before_first_sync"]] * 2 + [[]]
    assert gaps(team, 1)["before_first_sync"].end == day(16.5)


@pytest.mark.parametrize(("days", "now"), [((2, 2.3), 7.1), ((30, 44), 200)], ids=["a new folder", "an archive"])
def test_a_first_sync_of_a_new_folder_or_an_archive_is_complete(team, days, now):
    work(team, *days)
    sync(team, now)
    assert gaps(team, -1) == gaps(team, 0) == {}


@needs_shared
def test_real_transcripts_that_were_copied_today_give_complete_weeks(team):
    shutil.copytree(SHARED / "transcripts", team.claude / "projects" / "real", copy_function=shutil.copy)
    team.run("sync")
    [(first, last)] = team.sql("select min(at), max(at) from step")
    assert unseen(team.db, Period(first, last), datetime.now(UTC), UTC) == []


def test_a_bad_link_costs_no_other_file_and_is_no_gap(team):
    work(team, -1, 2, 3)
    for name in ("a", "z.jsonl"):
        (team.claude / "projects" / "-work" / name).symlink_to(name)
    assert "z.jsonl: Too many levels" in sync(team, 7.1).out
    assert (team.json("usage")["total"]["steps"], gaps(team, 0)) == (3, {})


def test_files_that_cannot_be_read_are_a_gap_until_they_can(team, monkeypatch):
    work(team, 1)
    sync(team, 7.1)
    work(team, 10)
    with monkeypatch.context() as patch:
        patch.setattr(LocalSource, "open", lambda _, path: open("/", "rb"))  # noqa: SIM115
        sync(team, 14.1)
    assert (list(gaps(team, 0)), list(gaps(team, 1))) == ([], ["unreadable"])
    sync(team, 14.2)
    assert gaps(team, 1) == {}


@pytest.mark.parametrize("drift", ["usage keys", "response record"])
def test_a_format_that_has_drifted_is_a_gap(team, drift):
    work(team, -1)
    for turn in range(30):
        at = day(9) + timedelta(minutes=turn)
        answer = step(at, "new", text="An answer. " * 50)
        if drift == "usage keys":
            answer["message"]["usage"] = {"tokens_in": 5000, "tokens_out": 100}
        else:
            answer |= {"type": "response", "body": answer.pop("message")}
        team.write("new.jsonl", prompt(at, "new"), answer)
    sync(team, 14.1)
    assert (list(gaps(team, 0)), list(gaps(team, 1))) == ([], ["drift"])
    assert "does not understand" in " ".join(team.run("status", now=day(14.1), status=3).out.split())


@pytest.mark.parametrize("wrong", [[14.3], [1200, 1200.01], [1200, 1600], [-23]], ids=str)
def test_a_sync_at_a_wrong_time_heals_even_if_the_machine_then_dies(team, wrong):
    work(team, 1)
    for number in (7.1, 8, *wrong):
        sync(team, number)
    shutil.rmtree(team.claude)
    sync(team, 8.01, status=3)
    assert gaps(team, 0) == {}
    assert day(8) <= gaps(team, 1)["silent"].start <= day(8.01)


def test_a_sync_dated_years_ahead_invents_no_loss(team):
    work(team, 1)
    sync(team, 8)
    (team.claude / "projects" / "-work" / "s1.jsonl").rename(team.claude / "projects" / "-work" / "other.jsonl")
    os.utime(team.claude / "projects" / "-work" / "other.jsonl", (1, 1))
    sync(team, 1200)
    sync(team, 8.1)
    sync(team, 14.1)
    assert gaps(team, 1) == {}


def test_a_machine_that_an_earlier_release_synced_is_seen_up_to_that_sync(team):
    team.sql("insert into machine (machine, synced_at) values ('studio', %s) returning 1", day(7.1))
    assert (list(gaps(team, -9)), list(gaps(team, 0)), list(gaps(team, 1))) == ([], [], ["silent"])
    (team.claude / "projects").rmdir()
    assert "are gone" in sync(team, 14.1, status=3).err
