import pytest

from tests import lines
from tests.meter import THURSDAY, hour, seen, typed, work

pytestmark = pytest.mark.usefixtures("written", "no_backups")


def warnings(post):
    return [mail for mail in post.messages if "allowance" in mail["Subject"] or "budget" in mail["Subject"]]


def test_a_quarter_in_a_steady_day_is_warned_of_once_though_the_reset_jitters(team, post):
    work(team, 0, 48, 15)
    work(team, 0, 48, 5, "<b>tester")
    team.write("readings.jsonl", seen(24, 25), *(seen(h, h + 1, resets=167.99) for h in (30, 40, 47)))
    for hours in (24, 25, 48):
        team.run("run", now=hour(hours))
    [mail] = warnings(post)
    assert mail["Subject"] == "The allowance runs out about Mon Dec 14 13:00, 3 days early"
    text = " ".join(mail.get_body("plain").get_content().split())
    assert "builder $360 18.7% <b>tester $120 6.3%" in text
    assert "you will use 25% a day. To last until the reset, stay under 12% ($240) a day." in text
    assert "&lt;b&gt;tester" in mail.get_body("html").get_content()


def test_a_burst_in_the_first_hour_sends_no_warning(team, post):
    team.write("s1.jsonl", *(lines.step(hour(minute / 60), output=400_000) for minute in range(60)), seen(1, 25))
    work(team, 1, 30, 1)
    for hours in (1, 3, 7, 24):
        team.run("run", now=hour(hours))
    assert warnings(post) == []


def test_the_next_window_and_an_early_reset_each_get_a_warning_of_their_own(team, post):
    post.settings(THURSDAY)
    work(team, 0, 200)
    typed(team, (24, 25), (48, 0), (72, 40), (192, 25))
    for hours in (24, 72, 80, 192):
        team.run("run", now=hour(hours))
    assert len(warnings(post)) == 3


def test_a_warning_that_the_server_puts_off_goes_out_with_the_next_run(team, post):
    post.settings(f"{THURSDAY}weekly_budget_usd = 960")
    work(team, 0, 30)
    post.mailbox.replies["DATA"] = "451 Try later"
    team.run("run", now=hour(24), status=3)
    post.mailbox.replies.clear()
    for hours in (26, 28):
        team.run("run", now=hour(hours))
    assert [mail["Subject"][:19] for mail in warnings(post)] == ["The budget runs out"]


def test_the_warning_can_be_turned_off(team, post):
    post.settings(f"{THURSDAY}[alerts]\nallowance = false")
    work(team, 0, 24)
    typed(team, (24, 25))
    team.run("run", now=hour(24))
    assert warnings(post) == []


def test_the_forecast_passing_80_percent_and_running_out_are_each_told_once(team, post):
    post.settings(f"{THURSDAY}weekly_budget_usd = 960")
    work(team, 0, 120)
    for hours in (24, 48, 76, 77, 80, 95, 96, 97, 110):
        team.run("run", now=hour(hours))
    assert [mail["Subject"] for mail in warnings(post)] == [
        "The budget runs out about Mon Dec 14 13:00, 3 days early",
        "80% of the budget is used, and it runs out about Mon Dec 14 14:00",
        "The budget ran out on Mon Dec 14 12:45",
    ]


def test_warnings_that_fall_due_together_are_one_letter(team, post):
    post.settings(f"{THURSDAY}weekly_budget_usd = 960")
    work(team, 0, 90)
    for hours in (80, 82, 90):
        team.run("run", now=hour(hours))
    assert len(warnings(post)) == 1


def test_a_run_within_the_hour_sees_a_new_reading_and_steps_that_came_late(team):
    team.settings(THURSDAY)
    work(team, 0, 160, 1)
    typed(team, (160, 50))
    assert "allowance" not in team.run("run", now=hour(160.1)).out
    typed(team, (160.2, 81))
    assert "81% of the allowance is used" in team.run("run", now=hour(160.3)).out
    assert "allowance" not in team.run("run", now=hour(160.4)).out
    team.write("late.jsonl", lines.step(hour(160.25), "late", output=100 * 40_000))
    assert "The allowance probably ran out" in team.run("run", now=hour(160.5)).out


def test_a_warning_keeps_its_key_when_the_database_has_forgotten_it(team, post):
    post.settings(f"{THURSDAY}weekly_budget_usd = 960")
    work(team, 0, 30)
    team.run("run", now=hour(24))
    team.db.execute("delete from allowance_warning")
    team.run("run", now=hour(30))
    assert len(warnings(post)) == 1
