"""What an audit says of the daily pace."""

from tests.meter import THURSDAY, hour, work


def test_one_first_burst_is_not_told_as_a_pace_of_nothing(team):
    team.settings(f"{THURSDAY}weekly_budget_usd = 100")
    work(team, 0, 1)
    team.run("sync")
    said = " ".join(team.run("allowance", now=hour(30)).out.split())
    assert "you will use" not in said and "To last until the reset, stay under" in said
