"""A laptop can name any login, so one that the hub has pinned to an account must not reach another."""

import pytest

from tests.lines import MONDAY, step

NOW = "2026-12-14T12:00"
TEAM_LOGIN, ANNAS_LOGIN = "11111111-team", "22222222-anna"


def work_as(machine, login, session, at, percent):
    limits = {"seven_day": {"used_percentage": percent, "resets_at": MONDAY.timestamp() + 400_000}}
    machine.write(
        f"{session}.jsonl",
        {"type": "session-owner", "sessionId": session, "accountUuid": login},
        step(at, session, output=40_000),
        {"type": "seatmeter-reading", "timestamp": "2026-12-14T11:00:00Z", "sessionId": session, "rate_limits": limits},
    )
    machine.run("sync", now=NOW)


def standing(team):
    team.run("sync", now=NOW)
    found = team.json("allowance", now=NOW)["accounts"]
    return {account["account"]: (account["used_percent"], account["cost_usd"]) for account in found}


@pytest.mark.parametrize(
    ("accounts", "teams_account"),
    [
        ("", "default"),
        ('[accounts.anna]\n[accounts.team]\nlogins = ["11111111"]', "team"),
    ],
)
@pytest.mark.parametrize("claimed_at", [-3600, 3600])
def test_a_pinned_laptop_that_names_the_teams_login_moves_neither_its_meter_nor_its_cost(
    team,
    laptops,
    accounts,
    teams_account,
    claimed_at,
):
    team.settings(f'{accounts}\n[machines.studio]\n[machines.laptop]\npush = true\naccount = "anna"')
    work_as(team, TEAM_LOGIN, "hub", 0, 10)
    laptop = laptops("laptop")
    work_as(laptop, ANNAS_LOGIN, "own", -7200, 30)
    work_as(laptop, TEAM_LOGIN, "claimed", claimed_at, 100)
    found = standing(team)
    assert (found[teams_account], found["anna"]) == ((10, 1), (30, 1))
    assert found[f"anna-{teams_account}"] == (100, 1)


def test_a_laptop_that_is_pinned_to_the_teams_account_shares_it(team, laptops):
    team.settings('[accounts.team]\n[machines.studio]\n[machines.laptop]\npush = true\naccount = "team"')
    work_as(team, TEAM_LOGIN, "hub", 0, 10)
    work_as(laptops("laptop"), TEAM_LOGIN, "own", 60, 10)
    assert standing(team) == {"team": (10, 2)}


def test_two_pinned_laptops_cannot_reach_each_others_accounts(team, laptops):
    team.settings("\n".join(f'[machines.{name}]\npush = true\naccount = "{name}"' for name in ("ann", "bo")))
    work_as(laptops("bo"), TEAM_LOGIN, "bos", 0, 10)
    work_as(laptops("ann"), TEAM_LOGIN, "claimed", -3600, 100)
    found = standing(team)
    assert (found["bo"], found["ann"]) == ((10, 1), (100, 1))
