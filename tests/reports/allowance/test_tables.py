"""The tables of an audit."""

from tests.lines import seat, step


def test_a_seat_with_only_unpriced_steps_is_not_shown_as_free(team):
    team.settings("[accounts.team]\nweekly_budget_usd = 10")
    team.write("s1.jsonl", seat("priced", "s1"), step(1, "s1", input=200_000, output=0))
    team.write("s2.jsonl", seat("other", "s2"), step(2, "s2", input=200_000, model="a-new-model"))
    team.run("sync")
    lines = [line.split() for line in team.run("allowance", now="2026-12-15T12:00").out.splitlines()]
    assert ["other", "1", "unpriced", "–"] in lines and ["Total", "2", "$1.00+", "10.0%"] in lines
