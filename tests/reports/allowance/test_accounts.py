import shutil
import uuid
from pathlib import Path

import pytest
from pytest import approx

from tests import lines
from tests.meter import THURSDAY, hour, limit_hit, seen, typed, work
from tests.rollouts import Rollout

TWO_PM = "2026-12-22T14:00"


def load(team, case):
    shutil.copytree(Path(__file__).parent / "cases" / case, team.claude, dirs_exist_ok=True)
    team.run("sync", now=TWO_PM)


def accounts(team, now):
    team.run("sync", now=now)
    return {found["account"]: found for found in team.json("allowance", now=now)["accounts"]}


def costs(team, now):
    return {name: round(found["cost_usd"], 2) for name, found in accounts(team, now).items()}


def said(team, now=TWO_PM):
    return " ".join(team.run("allowance", now=now).out.split())


def log_in(team, seat, login, folder=None):
    team.write(f"{seat}.jsonl", {"type": "session-owner", "sessionId": seat, "accountUuid": login}, folder=folder)


def use_a_key(team, seat):
    route = {"type": "api-request-route", "sessionId": seat, "credential": "key"}
    team.write(f"{seat}.jsonl", route)


def codex_work(team, percents, folder=None, resets=200, start=0, plan=None):
    """From hour 92, a step of $15 an hour, each with the meter as it stood before it."""
    thread = Rollout(start)
    for percent in percents:
        week = {"used_percent": percent, "window_minutes": 10_080, "resets_at": int(hour(resets).timestamp())}
        thread.turn(after=3600).answer(
            0, 0, 1_000_000, limits={"limit_id": "codex", "secondary": week, "plan_type": plan}
        )
    thread.write(folder or team.codex)


@pytest.mark.parametrize("case", ["fable-limit-text", "fable-limit-quota"])
def test_a_models_own_limit_is_named_and_leaves_the_meter_alone(team, case):
    load(team, case)
    team.run("meter", 50, now="2026-12-22T10:30")
    [found] = accounts(team, TWO_PM).values()
    assert (found["used_percent"], found["limit_hits"]) == (50, {"seven_day_fable": 1})
    assert "The Fable limit was hit once." in said(team) and "ran out" not in said(team)


def test_three_tries_at_a_spend_limit_are_one_stop(team):
    load(team, "spend-limit")
    assert accounts(team, TWO_PM)["default"]["limit_hits"] == {"overage": 1}
    assert "The spend limit was hit once." in said(team) and "throttled" not in said(team)


def test_a_limit_of_an_unknown_kind_is_never_the_weekly_one(team):
    work(team, 0, 5)
    team.write("builder.jsonl", limit_hit(6, "lunar_month"))
    assert accounts(team, hour(7))["default"]["used_percent"] is None
    assert "A limit that Seatmeter does not know was hit once." in said(team, hour(7))


def test_two_logins_on_one_machine_are_two_accounts(team):
    load(team, "two-logins-one-machine")
    found = [
        (name, a["logins"], round(a["cost_usd"]), round(a["used_percent"]), a["window"]["end"][:10])
        for name, a in accounts(team, TWO_PM).items()
    ]
    assert found == [("default", ["acct-a"], 15, 100, "2026-12-24"), ("login-acct-b", ["acct-b"], 15, 14, "2026-12-27")]
    assert 'add logins = ["acct-b"]' in said(team)
    assert "default and login-acct-b. Name one" in team.run("meter", 15, now=TWO_PM, status=2).err


def test_a_login_keeps_its_steps_and_typed_readings_when_it_gets_a_name(team):
    load(team, "two-logins-one-machine")
    team.run("meter", 20, "--account", "login-acct-b", now="2026-12-22T13:00")
    team.settings('[accounts.private]\nlogins = ["acct-b"]')
    assert {name: a["used_percent"] for name, a in accounts(team, TWO_PM).items()} == {"private": 20, "default": 100}
    team.settings('[accounts.private]\nlogins = ["acct-b"]\n[accounts.work]\nlogins = ["acct-a"]')
    assert list(accounts(team, TWO_PM)) == ["private", "work"]


def test_settings_and_typed_readings_stay_with_the_first_login_once_the_client_names_it(team):
    team.settings(THURSDAY)
    work(team, 0, 10, seat="old")
    typed(team, (10, 10))
    for seat, login, start in (("new", "first", 10), ("guest", "second", 15)):
        log_in(team, seat, login)
        work(team, start, start + 5, seat=seat)
    assert costs(team, hour(20)) == {"team": 150, "login-second": 50}
    assert accounts(team, hour(20))["team"]["used_percent"] == approx(15)
    team.run("meter", 5, now=hour(400))
    assert list(accounts(team, hour(400))) == ["team"]


def test_a_session_that_changes_its_login_takes_its_steps_and_readings_along(team):
    for login, start in (("first", 0), ("second", 10)):
        log_in(team, "builder", login)
        work(team, start, start + 10)
    team.write("readings.jsonl", seen(10, 90), seen(20, 12, resets=100))
    found = accounts(team, hour(20))
    assert [(a["cost_usd"], a["used_percent"]) for a in found.values()] == [(100, 90), (100, 12)]


def test_one_login_on_two_machines_is_one_account(team, tmp_path):
    team.settings(machines={name: tmp_path / name for name in "abc"})
    for start, (name, login) in enumerate(zip("abc", ("ann", "ann", "bob"), strict=True)):
        work(team, 10 + start, 11 + start, 1, f"{name}-before-logins", tmp_path / name)
        log_in(team, name, login, tmp_path / name)
        work(team, 20 + start, 21 + start, 10, name, tmp_path / name)
    assert costs(team, hour(30)) == {"default": 22, "login-bob": 11}


def test_an_api_key_draws_on_no_allowance_but_counts_against_a_budget(team):
    team.settings(THURSDAY)
    work(team, 0, 10)
    use_a_key(team, "script")
    work(team, 0, 10, 3, "script")
    typed(team, (10, 10))
    found = accounts(team, hour(10))
    assert (found["team"]["fit"]["usd_per_point"], found["api-key"]["cost_usd"]) == approx((10, 30))
    assert found["api-key"]["used_percent"] is None and "draws on no allowance" in said(team, hour(10))
    assert "no meter" in team.run("meter", 5, "--account", "api-key", status=2).err
    team.settings(f"{THURSDAY}weekly_budget_usd = 1000")
    assert costs(team, hour(10)) == {"team": 130}


def test_codex_has_its_own_account_which_needs_no_typing_and_stays_out_of_claudes_fit(team):
    team.settings(THURSDAY)
    work(team, 90, 100)
    codex_work(team, [0, 5, 10, 15, 20])
    typed(team, (100, 10))
    found = accounts(team, hour(100))
    assert (found["team"]["cost_usd"], found["team"]["fit"]["usd_per_point"]) == approx((100, 10))
    codex = found["codex"]
    assert (codex["runtime"], codex["cost_usd"], codex["window"]["end"]) == ("codex", 75, hour(200).isoformat())
    assert (codex["fit"]["usd_per_point"], codex["used_percent"]) == approx((3, 25))
    assert "25% of the Codex allowance" in said(team, hour(100))
    by_account = team.json("usage", "--by", "account", now=hour(100))["rows"]
    assert {row["account"]: row["cost_usd"] for row in by_account} == {"team": 100, "codex": 75}


def test_a_team_with_only_codex_sees_only_codex_and_can_give_it_a_budget(team):
    codex_work(team, [0, 5])
    assert costs(team, hour(100)) == {"codex": 30}
    team.settings("[accounts.team]\nweekly_budget_usd = 100")
    assert {name: a["used_percent"] for name, a in accounts(team, hour(100)).items()} == {"team": 30}


def test_settings_for_codex_do_not_take_claude_codes_steps(team):
    team.settings("[accounts.codex]\nweekly_budget_usd = 100")
    codex_work(team, [0, 5])
    team.write("s1.jsonl", lines.step(hour(95), output=40_000))
    assert costs(team, hour(100)) == {"codex": 30, "default": 1}


def test_machines_share_a_codex_account_only_if_their_meters_reset_together(team, tmp_path):
    team.settings(machines={name: tmp_path / name for name in "abc"})
    codex_work(team, [10, 20], tmp_path / "a")
    codex_work(team, [71, 72], tmp_path / "b", 130, start=10)
    codex_work(team, [15, 25], tmp_path / "c", 200.01, start=20)
    found = accounts(team, hour(100))
    assert {name: (a["cost_usd"], a["readings"][-1]["percent"]) for name, a in found.items()} == {
        "codex": (60, 25),
        "b-codex": (30, 72),
    }
    team.settings("[accounts.codex]\nweekly_budget_usd = 100", machines={name: tmp_path / name for name in "abc"})
    assert costs(team, hour(100)) == {"codex": 90}


def test_two_codex_plans_in_one_folder_are_two_accounts_and_one_plan_on_two_machines_can_be(team, tmp_path):
    machines = {name: tmp_path / name for name in "ab"}
    team.settings(machines=machines)
    codex_work(team, [90, 95], tmp_path / "a", plan="pro")
    codex_work(team, [1, 2, 3], tmp_path / "a", 250, start=10, plan="team")
    codex_work(team, [40], tmp_path / "b", 130, start=20, plan="pro")
    assert {name: (a["cost_usd"], a["readings"][-1]["percent"]) for name, a in accounts(team, hour(100)).items()} == {
        "codex": (30, 95),
        "codex-plan-team": (45, 3),
        "b-codex": (15, 40),
    }
    team.settings("[accounts.codex]\nweekly_budget_usd = 100", machines=machines)
    assert costs(team, hour(100)) == {"codex": 90}


def test_a_plan_that_joins_an_account_brings_its_typed_readings_and_stays_apart_if_it_has_settings(team):
    team.settings("[accounts.codex-plan-pro]")
    codex_work(team, [80, 90], plan="plus")
    codex_work(team, [4, 5], start=10_000, plan="pro")
    assert costs(team, hour(100)) == {"codex-plan-pro": 30, "codex": 30}
    team.run("meter", 20, "--account", "codex-plan-pro", now=hour(100))
    team.settings("")
    assert {name: found["used_percent"] for name, found in accounts(team, hour(100)).items()} == {"codex": 20}


def test_an_account_that_lists_api_keys_never_mixes_the_two_clients(team):
    team.settings('[accounts.keys]\nlogins = ["key"]')
    use_a_key(team, "script")
    work(team, 92, 94, 3, "script")
    Rollout(model_provider="azure").turn().answer(0, 0, 1_000_000).write(team.codex)
    assert costs(team, hour(100)) == {"keys": 6, "keys-codex": 15}


def test_a_session_with_hundreds_of_logins_stops_nothing(team):
    for number in range(200):
        log_in(team, "builder", str(uuid.uuid4()))
        team.write("builder.jsonl", lines.step(hour(number / 100), "builder", output=40_000))
    team.run("sync", now=hour(3))
    by_account = {row["account"]: row["cost_usd"] for row in team.json("usage", "--by", "account", now=hour(3))["rows"]}
    assert (len(by_account), by_account["login-others"]) == (51, 150)
