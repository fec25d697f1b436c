"""Whose money a step is, and what running into a limit costs."""

from pytest import approx

from tests import lines
from tests.meter import hour, limit_hit, seen, typed, work
from tests.rollouts import Rollout

DOLLAR = {"output": 40_000}


def audits(team, hours, *arguments):
    team.run("sync", now=hour(hours))
    return {found["account"]: found for found in team.json("allowance", *arguments, now=hour(hours))["accounts"]}


def said(team, hours, *command):
    return " ".join(team.run(*command or ["allowance"], now=hour(hours)).out.split())


def test_what_is_billed_by_the_token_leaves_the_meter_alone_and_a_local_model_is_free(team):
    work(team, 90, 100)
    team.write("readings.jsonl", seen(90, 60), seen(100, 70))
    for credential in ("key", "cloud", "token"):
        route = {"type": "api-request-route", "sessionId": credential, "credential": credential}
        team.write(f"{credential}.jsonl", route, lines.step(hour(101), credential, **DOLLAR))
    bedrock = lines.step(hour(101), "old", requestedModel="us.anthropic.claude-opus-4-8", **DOLLAR)
    bedrock["message"]["id"] = "msg_bdrk_01AbCdEfGh234567"
    team.write("old.jsonl", bedrock)
    team.write("router.jsonl", lines.step(hour(101), "router", model="gpt-5.5", output=100_000))
    Rollout(model_provider="ollama").turn(model="gpt-5.5").answer().write(team.codex)
    searching = Rollout(60, model_provider="azure").turn().item("web_search_call", action={"type": "search"})
    searching.item("web_search_call", action={"type": "open_page"}).answer(0, 0, 1_000_000).write(team.codex)
    found = audits(team, 102)
    assert {name: (a["billing"], a["cost_usd"], a["used_percent"]) for name, a in found.items()} == {
        "default": ("subscription", 100, 70),
        "api-key": ("token", approx(1 + 1 + 1.1 + 3), None),
        "gateway": ("token", 1, None),
        "local-codex": ("local", 0, None),
        "codex": ("token", approx(15.01), None),
    }
    assert found["local-codex"]["unpriced_steps"] == 0 and 'logins = ["gateway"]' in found["gateway"]["question"]
    team.settings('[accounts.default]\nlogins = ["gateway"]')
    assert audits(team, 102)["default"]["used_percent"] == approx(70.1)


def test_a_reading_that_is_set_against_machines_that_name_no_login_comes_with_a_question(team, tmp_path):
    machines = {name: tmp_path / name for name in ("ann", "bo")}
    team.settings(machines=machines)
    for name, folder in machines.items():
        work(team, 0, 2, seat=name, folder=folder)
    assert audits(team, 3)["default"]["question"] is None
    typed(team, (3, 10))
    assert "The transcripts of ann and bo name no login" in said(team, 3)
    team.settings("".join(f'[machines.{name}]\npath = "{path}"\naccount = "us"\n' for name, path in machines.items()))
    [found] = audits(team, 3).values()
    assert (found["used_percent"], found["question"]) == (10, None)


def test_a_seat_is_stopped_until_the_reset_or_its_next_step_and_work_past_a_limit_is_extra_usage(team):
    work(team, 96, 98)
    team.write("builder.jsonl", *(limit_hit(at, "five_hour", resets=101) for at in (98, 98.01, 99)))
    work(team, 104, 106)
    team.write("builder.jsonl", limit_hit(106, "five_hour", resets=109))
    work(team, 107, 109, usd=4)
    found = audits(team, 110)["default"]
    assert found["hours_lost"] == [{"seat": "builder", "limit": "five_hour", "hours": 3 + 1.5}]
    assert [(seat["seat"], seat["paid_usd"]) for seat in found["beyond_plan"]] == [("builder", 8)]
    assert "The five-hour limit stopped builder for 4.5 h. Work worth $8.00" in said(team, 110)


def test_credits_are_counted_and_running_out_is_measured_to_the_reset_then_known(team):
    thread = Rollout()
    readings = [(99, 200, None), (100, 200, 0), (100, 200, 2000), (100, 200, 1500), (100, 200, 1510)]
    for percent, resets, balance in [*readings, (100, 200, 1138), (1, 266.5, 1138)]:
        week = {"used_percent": percent, "window_minutes": 10_080, "resets_at": int(hour(resets).timestamp())}
        credits = {"has_credits": bool(balance), "balance": f"{balance or 0}.0"}
        thread.turn(after=3600).answer(0, 0, 100_000, limits={"primary": week, "credits": credits})
    thread.write(team.codex)
    found = audits(team, 101, "--back", 1)["codex"]
    assert (found["credits"], found["beyond_plan"][0]["paid_usd"]) == approx((862, 34.48))
    words = said(team, 101, "allowance", "--back", 1)
    assert "That was 4 days before the reset then due on Fri Dec 18 21:00" in words
    assert "862 credits ($34.48) went to studio" in words and "past limit" in words and " 0.0%" not in words


def test_many_small_sessions_that_cost_more_than_a_busy_day_are_told_once(team):
    for day in range(5):
        work(team, 24 * day, 24 * day + 1, usd=2)
    for number in range(30):
        team.write(f"s{number}.jsonl", lines.step(hour(120 + number / 40), f"s{number}", output=80_000))
    assert "30 contexts together cost $60 in an hour. That is 30 times a whole busy day" in said(team, 120.9, "now")
    assert "30 contexts together" in said(team, 120.9, "run") and "together" not in said(team, 120.95, "run")
