import io
from datetime import UTC, date, datetime, time, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from seatmeter.job.weekly.due import send_time
from seatmeter.reports.periods import week_of
from seatmeter.settings.times import Weekly
from tests.lines import step

pytestmark = pytest.mark.usefixtures("written", "no_backups")


@pytest.fixture
def worked(team):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))


def test_a_first_run_writes_the_last_complete_week_whatever_the_weekday(team, worked, written):
    first = team.run("run", now="2026-12-24T15:00")
    later = team.run("run", now="2026-12-24T15:15")
    assert written == ["2026-12-14"]
    assert f"{team.home}/reports/2026-12-14/report.pdf" in first.out
    assert f"{team.home}/reports/2026-12-14/report.pdf" in later.out
    assert "due Mon Dec 28 08:00" in later.out


def test_after_a_quiet_week_a_run_writes_the_latest_week_with_work_and_no_blank_report(team, worked, written):
    for now in ("2027-01-12T08:00", "2027-01-12T08:15"):
        assert f"{team.home}/reports/2026-12-14/report.pdf" in team.run("run", now=now).out
    assert written == ["2026-12-14"]


def test_on_a_terminal_a_run_says_what_the_latest_week_with_work_cost(team, worked, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    assert "Agents cost" not in team.run("run", now="2027-01-12T08:00").out
    outputs = iter([Terminal(), io.StringIO()])
    monkeypatch.setattr("tests.team.io", SimpleNamespace(StringIO=outputs.__next__))
    assert "in the week of Dec 14" in team.run("run", now="2027-01-12T08:15").out


def test_each_week_is_mailed_once_and_not_before_its_time(team, worked, post):
    for now, mails in [("21T07:00", 1), ("21T08:00", 1), ("28T07:59", 1), ("28T08:00", 2), ("28T08:15", 2)]:
        team.run("run", now=f"2026-12-{now}")
        assert len(post.subjects) == mails, now
    assert post.subjects == ["2026-12-14", "2026-12-21"]


def test_a_missed_monday_is_sent_late(team, worked, post):
    team.run("run", now="2026-12-21T08:00")
    team.write("s1.jsonl", step("2026-12-23T10:00:00Z"))
    team.run("run", now="2027-01-03T23:00")
    assert post.subjects == ["2026-12-14", "2026-12-21"]


def test_a_long_outage_sends_the_latest_week_only(team, worked, post):
    for now in ("2026-12-21T08:00", "2027-01-18T07:00", "2027-01-18T08:00"):
        team.run("run", now=now)
    assert post.subjects == ["2026-12-14", "2027-01-11"]


def test_no_data_gives_no_report_and_no_mail(team, post, written):
    assert "No steps were found" in team.run("run", now="2026-12-21T08:00").out
    assert (written, post.subjects) == ([], [])


def test_the_week_so_far_is_refreshed_and_does_not_stand_in_for_mondays_mail(team, worked, post, written):
    assert "week so far" in team.run("run", now="2026-12-15T12:00").out
    team.run("run", now="2026-12-15T12:15")
    assert written == ["2026-12-14"]
    team.write("s1.jsonl", step("2026-12-16T10:00:00Z"))
    team.run("run", now="2026-12-16T12:00")
    team.run("run", now="2026-12-21T00:15")
    assert (written, post.subjects) == (["2026-12-14"] * 2, [])
    team.run("run", now="2026-12-21T08:00")
    assert post.subjects == ["2026-12-14"]


def test_a_team_that_adds_mail_gets_the_latest_week_once(team, worked, post):
    team.settings()
    team.run("run", now="2026-12-21T08:00")
    team.run("run", now="2026-12-28T08:00")
    post.settings()
    team.run("run", now="2026-12-30T10:00")
    team.run("run", now="2026-12-30T10:15")
    assert post.subjects == ["2026-12-21"]


def test_moving_the_send_time_does_not_send_a_week_again(team, worked, post):
    team.run("run", now="2026-12-21T08:00")
    post.settings(send_at="Fri 16:00")
    for now in ("2026-12-25T16:00", "2026-12-28T08:00"):
        team.run("run", now=now)
    assert post.subjects == ["2026-12-14"]
    team.run("run", now="2027-01-01T16:00")
    assert post.subjects == ["2026-12-14", "2026-12-21"]


def test_a_replay_of_a_later_date_does_not_silence_the_weeks_before_it(team, worked, post):
    for now in ("2026-12-21T08:00", "2027-06-07T08:00", "2026-12-28T08:00"):
        team.run("run", now=now)
    assert post.subjects[-1] == "2026-12-21"


@pytest.mark.parametrize("sunday", [date(2026, 3, 29), date(2026, 10, 25)])
def test_a_send_time_that_the_clocks_skip_or_repeat_gives_one_mail(team, post, sunday):
    post.settings(timezone="Europe/Berlin", send_at="Sun 02:30")
    team.write("s1.jsonl", step("2026-03-01T10:00:00Z"))
    team.run("run", now=sunday - timedelta(7))
    counts = []
    for hour in ("00:15", "00:30", "01:15", "01:30", "02:30"):
        team.run("run", now=f"{sunday}T{hour}Z")
        counts.append(len(post.subjects))
    assert counts == ([1, 1, 1, 2, 2] if sunday.month == 3 else [1, 2, 2, 2, 2])


@pytest.mark.parametrize("name", ["Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"])
def test_the_send_time_stays_on_the_wall_clock_all_year(name):
    zone = ZoneInfo(name)
    for number in range(55):
        week = week_of(datetime(2026, 1, 1, tzinfo=UTC) + timedelta(weeks=number), zone)
        local = send_time(week, Weekly(0, time(8)), zone).astimezone(zone)
        assert (local.date(), local.time()) == (week.end.astimezone(zone).date(), time(8))
