"""Steady work must not be reported as a rise or a fall, whatever becomes of its transcripts."""

import gzip
import json
import os
from datetime import UTC

import pytest

from seatmeter.reports.periods import week_of
from seatmeter.reports.weekly.figures import weekly_report
from seatmeter.reports.weekly.over_time import weeks_section
from tests.reports.costs.test_coverage import clean_up, day, gaps, sync, work
from tests.rollouts import Rollout


def weekdays(*weeks):
    return [7 * week + number for week in weeks for number in range(5)]


def explained(team, now):
    return team.json("explain", now=day(now).isoformat())


def status(team, now):
    return json.loads(team.run("status", "--format", "json", now=day(now).isoformat(), status=None).out)


def test_a_retired_machine_is_missed_only_where_its_work_is_compared(team):
    other = team.folder / "other"
    team.settings(machines={"studio": team.claude, "anna": other})
    (other / "projects").mkdir(parents=True)
    sync(team, 0)
    work(team, *weekdays(0, 1, 2))
    work(team, *(number + 0.1 for number in weekdays(0)), folder=other)
    sync(team, 6)
    team.settings("[machines.anna]\nretired = true", machines={"studio": team.claude})
    sync(team, 21.1)

    report = explained(team, 14.3)
    assert (report["change"], report["complete"], report["left_out"]["machines"]) == (0, False, ["anna"])
    compared = team.json("compare", "--at", day(7).isoformat(), now=day(14).isoformat())
    assert (compared["complete"], compared["before"]["steps"], compared["after"]["steps"]) == (False, 5, 5)
    assert (explained(team, 21.3)["complete"], status(team, 21.3)["problems"]) == (True, [])
    assert weeks_section(weekly_report(team.db, week_of(day(14), UTC), day(21.3), UTC)).title == "Eight weeks of cost"


def test_status_asks_for_a_sync_before_it_speaks_of_retiring(team):
    sync(team, 1)
    [problem] = status(team, 9)["problems"]
    assert "Only if it is gone for good" in problem


def test_a_first_sync_of_one_weeks_files_makes_no_rise(team):
    other = team.folder / "other"
    team.settings(machines={"studio": team.claude, "anna": other})
    work(team, *(number + 0.1 for number in weekdays(-1, 0, 1)), folder=other)
    work(team, *weekdays(0), 7, 8, 9)
    clean_up(team, 10, keep=7)
    sync(team, 10)
    work(team, 10, 11)
    sync(team, 14.1)
    report = explained(team, 14.3)
    assert (report["change"], [gap["kind"] for gap in report["gaps"]]) == (0, ["before_first_sync"])


def test_a_week_before_that_may_not_be_whole_is_not_compared(team):
    work(team, 3, 4, *weekdays(1))
    for path in team.claude.rglob("*.jsonl"):
        os.utime(path, (day(14).timestamp(),) * 2)
    sync(team, 14.1)
    report = explained(team, 14.3)
    assert "may not be whole" in report["notes"][0]
    assert (report["change"], report["causes"], report["subject"][-9:]) == (None, [], "last week")
    assert "%" not in team.run("explain", now=day(14.3).isoformat()).out.partition("\n\n")[0]


@pytest.mark.parametrize("is_shut", [True, False])
def test_a_fortnights_holiday_with_a_weeks_clean_up_is_no_problem(team, is_shut):
    for today in (0, 4, 8, 11, *(() if is_shut else (15, 18, 19, 22, 25)), 28):
        work(team, *([today] if today in weekdays(0, 1, 4) else []))
        clean_up(team, today + 0.9, keep=7)
        sync(team, today + 0.9)
    assert status(team, 29)["problems"] == []
    assert [list(gaps(team, week, now=28.9)) for week in (2, 3)] == [["cleaned_up"] * is_shut] * 2


def test_a_format_that_drifted_long_ago_is_a_note(team):
    team.write("old.jsonl", {"type": "response", "requestId": "r", "timestamp": day(1).isoformat()})
    sync(team, 20)
    found = status(team, 20)
    assert found["problems"] == [] and "does not understand" in found["notes"][0]


@pytest.mark.parametrize("keeps_times", [True, False])
@pytest.mark.parametrize("fill", [b"", b"\0"], ids=["emptied", "zero-filled"])
def test_transcripts_that_were_wiped_before_they_were_read_are_no_saving(team, fill, keeps_times):
    sync(team, 0)
    work(team, *weekdays(0))
    sync(team, 7.1)
    work(team, *weekdays(1))
    wiped = {path: path.read_bytes() for number in (9, 10, 11) for path in team.claude.rglob(f"s{number}.jsonl")}
    for path, content in wiped.items():
        at = path.stat().st_mtime if keeps_times else day(14.05).timestamp()
        path.write_bytes(fill * len(content))
        os.utime(path, (at, at))
    sync(team, 14.1)
    report = explained(team, 14.3)
    assert (report["change"], report["gaps"][0]["kind"]) == (None, "emptied")
    assert "3 transcripts" in status(team, 14.3)["notes"][0]

    for path, content in wiped.items():
        path.write_bytes(content)
    sync(team, 14.4)
    assert explained(team, 14.5)["change"] == pytest.approx(0)


def test_an_empty_file_beside_the_days_work_is_no_gap(team):
    sync(team, 0)
    work(team, 1)
    for name, number in (("unused.jsonl", 1.4), ("s1/subagents/agent-a.jsonl", 4)):
        os.utime(team.write(name), (day(number).timestamp(),) * 2)
    sync(team, 7.1)
    assert gaps(team, 0) == {}


def test_gzipped_transcripts_are_read_and_count_once(team):
    work(team, 1)
    sync(team, 2)
    work(team, 2)
    Rollout().turn().answer().write(team.codex)
    for path in list(team.folder.rglob("*.jsonl")):
        path.with_suffix(".jsonl.gz").write_bytes(gzip.compress(path.read_bytes()))
        path.unlink()
    sync(team, 7.1)
    assert (team.sql("select count(*) from step"), gaps(team, 0)) == ([(3,)], {})
    team.write("cut.jsonl.gz", gzip.compress(b"{}\n" * 99)[:-12])
    assert "cut.jsonl.gz: it cannot be unpacked" in sync(team, 7.2).out
