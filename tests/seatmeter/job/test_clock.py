"""One run at a wrong time, and the runs after it."""

import pytest

from tests.lines import step

pytestmark = pytest.mark.usefixtures("no_backups")


@pytest.fixture(autouse=True)
def worked(team, written):
    team.write("s1.jsonl", step("2026-11-10T10:00:00Z"), step("2026-12-15T10:00:00Z"))


def run(team, *times):
    return [team.run("run", now=now if now.startswith("20") else f"2026-12-{now}", status=None) for now in times][-1]


def test_on_a_schedule_a_run_dated_next_monday_sends_nothing_and_the_real_monday_does(team, post):
    run(team, *(f"21T{hour:02}:00" for hour in range(8, 16)))
    assert "clock has jumped" in run(team, "28T08:00").out
    run(team, "21T17:00")
    assert post.subjects == ["2026-12-14"]
    team.write("s1.jsonl", step("2026-12-23T10:00:00Z"))
    run(team, "28T08:00")
    assert post.subjects == ["2026-12-14", "2026-12-21"]


@pytest.mark.parametrize("wrong", ["28T08:00", "2027-02-01T08:00", "2030-01-07T08:00"])
def test_a_run_dated_a_week_or_more_ahead_sends_nothing_even_after_only_one_run(team, post, wrong):
    run(team, "21T08:00", wrong, "21T08:30")
    assert post.subjects == ["2026-12-14"]


def test_a_weekly_schedule_mails_a_holiday_on_time(team, post):
    run(team, "14T08:00", "21T08:00", "28T08:00")
    assert post.subjects[-2:] == ["2026-12-14", "2026-12-21"]


def test_a_hub_that_slept_through_a_holiday_mails_it_one_run_later(team, post):
    run(team, *(f"21T{hour:02}:00" for hour in range(8, 16)), "28T09:00", "28T09:15")
    assert post.subjects == ["2026-12-14", "2026-12-21"]


@pytest.mark.parametrize(
    ("between", "subject"), [(["22T08:00", "22T08:15"], "2026-12-21"), ([], "Corrected 2026-12-21")]
)
@pytest.mark.slow
def test_a_week_that_was_mailed_too_early_is_mailed_again_on_its_monday(team, post, between, subject):
    run(team, "21T08:00", "28T08:00", "28T08:15", *between)
    team.write("s1.jsonl", step("2026-12-23T10:00:00Z"))
    run(team, "28T07:59")
    assert len(post.subjects) == 2
    run(team, "28T08:00", "28T08:15")
    assert post.subjects[2:] == [subject]
    assert len({message["Message-ID"] for message in post.messages}) == 3


@pytest.mark.parametrize("wrong", ["2026-11-21T08:00", "2027-01-21T08:00"])
def test_a_run_at_a_wrong_time_does_not_drop_the_mail_that_was_waiting(team, post, wrong):
    post.mailbox.replies["DATA"] = "451 Later"
    run(team, "21T08:00", wrong)
    post.mailbox.replies.clear()
    run(team, "21T08:30", "21T08:45")
    assert post.subjects == ["2026-12-14"]


def test_a_clock_that_stays_behind_for_a_while_repeats_no_mail(team, post):
    run(team, "21T08:00", "21T08:15", "19T08:00", "19T08:15", "19T08:30", "21T09:15", "21T09:30")
    assert post.subjects.count("2026-12-14") == 1
