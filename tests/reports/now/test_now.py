from pytest import approx

from tests import lines
from tests.meter import THURSDAY, hour, idle_wake_ups, typed, work


def test_with_nothing_stored_there_is_an_answer_in_each_format(team):
    assert team.run("now").out.startswith("No step was seen in the last hour.")
    assert team.json("now")["contexts"] == []
    assert team.run("now", "--format", "csv").out.startswith("context,seat,")


def test_it_syncs_and_gives_each_active_context_its_size_cost_and_share(team):
    team.settings(THURSDAY)
    work(team, 0, 10)
    work(team, 0, 5, 20, "finished")
    team.write("s1.jsonl", lines.step(hour(9.9), read=400_000, output=0, gitBranch="fix/cart"))
    typed(team, (9.6, 20))
    found = team.json("now", now=hour(10))
    rows = [(c["seat"], c["branch"], c["context_tokens"], c["cost_usd"], c["percent"]) for c in found["contexts"]]
    assert rows == [("builder", None, 0, 10, approx(1)), ("studio", "fix/cart", 400_000, 0.2, approx(0.02))]
    assert found["accounts"][0]["used_percent"] == approx(20.02)
    assert team.run("now", now=hour(10)).out.startswith("Nothing is running away. 2 contexts cost $10.20")


def test_a_busy_team_fits_one_screen_with_the_runaway_on_top(team):
    team.settings(f"{THURSDAY}weekly_budget_usd = 9000")
    for number in range(30):
        work(team, 0, 2, 30, f"pod-{number}-member-with-a-long-name@some-rig", gitBranch="\x1b[2J" + "long/" * 20)
    idle_wake_ups(team, 1, 40)
    out = team.run("now", now=hour(2)).out
    assert len(out.splitlines()) == 23 and max(map(len, out.splitlines())) <= 80 and "\x1b" not in out
    assert out.startswith("1 context is running away.") and "other contexts cost $" in out
    assert team.json("now", now=hour(2))["contexts"][0]["runaway"] == "idle_wake_ups"
