import pytest

from tests import lines
from tests.meter import hour, idle_wake_ups, work

pytestmark = pytest.mark.usefixtures("written", "no_backups")


def alerts(post):
    return [mail for mail in post.messages if mail["Subject"].startswith("Runaway")]


def test_a_huge_seat_that_wakes_each_minute_for_nothing_is_told_within_the_hour_and_once_a_day(team, post):
    idle_wake_ups(team, 9, 180)
    for hours in (9.05, 9.25, 9.5, 10.5):
        team.run("run", now=hour(hours))
    [mail] = alerts(post)
    assert mail["Subject"] == "Runaway seat: coordinator keeps waking for nothing, at $7.20 an hour"
    text = " ".join(mail.get_body("plain").get_content().split())
    assert "It runs on studio, on branch <b>main of shop, and holds 900k tokens." in text and "`/clear`" in text
    assert "&lt;b&gt;main" in mail.get_body("html").get_content()
    team.run("run", now=hour(11.5))
    assert len(alerts(post)) == 2


def test_with_no_channel_it_is_printed_once(team):
    idle_wake_ups(team, 0, 60)
    assert "keeps waking for nothing, at $27 an hour" in team.run("run", now=hour(1)).out
    assert "keeps waking" not in team.run("run", now=hour(1.1)).out


def test_a_model_with_no_price_is_caught_too(team):
    idle_wake_ups(team, 0, 60, model="claude-unheard-of-9")
    assert "Runaway seat: coordinator keeps waking for nothing\n" in team.run("run", now=hour(1)).out


def test_a_small_seat_may_wake_often_and_a_huge_one_now_and_then(team):
    idle_wake_ups(team, 0, 60, tokens=100_000)
    idle_wake_ups(team, 0, 5, "other", 1_000_000)
    assert "Runaway" not in team.run("run", now=hour(1)).out


@pytest.mark.parametrize(("usual", "usd", "told"), [(2, 10, False), (2, 20, True), (30, 60, False), (30, 100, True)])
def test_an_hour_is_judged_by_the_teams_own_busy_days(team, usual, usd, told):
    team.write("s1.jsonl", *(lines.step(hour(24 * day), output=usual * 40_000) for day in range(-7, 0)))
    work(team, 0, 1, usd)
    out = team.run("run", now=hour(1)).out
    assert (f"Runaway seat: builder is costing ${usd} an hour" in out) == told


def test_a_seat_that_passes_the_bar_later_in_the_day_is_still_told(team):
    team.write("s1.jsonl", *(lines.step(hour(24 * day), output=400_000) for day in range(-7, 0)))
    work(team, 0, 1, 20)
    work(team, 1, 2, 31)
    assert ["Runaway" in team.run("run", now=hour(hours)).out for hours in (1, 2)] == [False, True]


def test_the_bar_can_be_set_and_the_alert_turned_off(team):
    work(team, 0, 1, 5)
    team.settings("[alerts]\nrunaway = false\nrunaway_usd_per_hour = 4")
    assert "Runaway" not in team.run("run", now=hour(1)).out
    team.settings("[alerts]\nrunaway_usd_per_hour = 4")
    assert "Runaway" in team.run("run", now=hour(1)).out
