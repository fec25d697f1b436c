"""Codex rollouts in the shapes of public bug reports. Their steps are on Tuesday from 10:00, and most cost $1."""

import gzip
import shutil
from pathlib import Path

import pytest
from pytest import approx

CASES = Path(__file__).parent / "cases"
TWO_PM = "2026-12-22T14:00"


def load(team, *cases, now=TWO_PM):
    for case in cases:
        shutil.copytree(CASES / f"codex-{case}", team.codex, dirs_exist_ok=True)
    team.run("sync", now=now)


def accounts(team, now=TWO_PM):
    return team.json("allowance", now=now)["accounts"]


def standing(team):
    return {
        a["account"]: (round(a["cost_usd"]), a["used_percent"] and round(a["used_percent"])) for a in accounts(team)
    }


def said(team, command, now=TWO_PM):
    return " ".join(team.run(command, now=now).out.split())


@pytest.mark.parametrize("case", ["team-workspace", "team-workspace-control"])
def test_each_member_of_a_workspace_has_an_allowance(team, case):
    team.settings(machines={name: CASES / f"codex-{case}" / name for name in ("ann", "bo")})
    assert "91% of the allowance of codex is used" in said(team, "run")
    assert standing(team) == {"codex": (10, 91), "bo-codex": (10, 11)}


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("other-provider", {"codex": (10, 71), "api-key-codex": (40, None)}),
        ("api-key", {"codex": (10, 71), "api-key-codex": (40, None)}),
        ("plan-upgrade", {"codex": (11, 6)}),
        ("reset-flicker", {"codex": (12, 100)}),
    ],
)
def test_only_a_logins_own_work_and_true_readings_move_its_meter(team, case, expected):
    load(team, case)
    assert standing(team) == expected


def test_now_names_the_five_hour_meter(team):
    now = "2026-12-22T10:12"
    load(team, "five-hour-full", now=now)
    assert "five-hour meter is at 98%, and resets at 15:00. At this pace it is full at 10:12." in said(team, "now", now)
    [found] = accounts(team, now)
    meters = [(meter["name"], meter["window_hours"], round(meter["used_percent"])) for meter in found["meters"]]
    assert meters == [("seven_day", 168, 11), ("five_hour", 5, 98)]


def test_a_meter_of_thirty_days_is_audited_and_warned_of(team):
    load(team, "monthly-window")
    assert "91% of the Codex 30-day allowance is used" in said(team, "run")
    [found] = accounts(team)
    assert [edge[:10] for edge in found["window"].values()] == ["2026-12-15", "2027-01-14"]


def test_a_workspace_that_has_only_credits_says_so(team):
    load(team, "credit-workspace")
    assert "$5.00 in seven days, in a workspace that is metered in credits alone: about 125 credits" in said(
        team, "allowance"
    )


def test_codexs_own_loops_are_scheduled_and_can_run_away(team):
    now = "2026-12-22T10:45"
    load(team, "heartbeat", "automation", now=now)
    rows = team.json("usage", "--by", "trigger", now=now)["rows"]
    assert {row["trigger"]: (row["wake_ups"], row["idle_wake_ups"]) for row in rows} == {
        "scheduled": (41, 41),
        "human": (1, 0),
    }
    assert "keeps waking for nothing" in said(team, "now", now)


def test_models_are_priced_under_their_other_names(team):
    load(team, "reserve-price", "routed-model", "model-in-settings")
    costs = {row["model"]: row["cost_usd"] for row in team.json("usage", "--by", "model", now=TWO_PM)["rows"]}
    assert (costs["gpt-reserve"], costs["gpt-5.6-luna"], costs["gpt-5.5"]) == approx((0.032, 0.032, 1), abs=0.001)
    listed = dict(team.sql("select distinct model, listed_as from price"))
    assert listed["kimi/k3[1m]"].endswith("/kimi-k3")


def test_a_change_of_login_is_seen_when_a_sync_falls_between_a_step_and_its_meter(team):
    first, second = sorted((CASES / "codex-login-switch").rglob("*.gz"))
    lines = gzip.decompress(first.read_bytes()).splitlines(keepends=True)
    cut = next(index for index, line in enumerate(lines) if b'"used_percent":21' in line)
    (team.codex / "sessions").mkdir(parents=True)
    shutil.copy(second, team.codex / "sessions")
    for part in (lines[:cut], lines):
        (team.codex / "sessions" / first.stem).write_bytes(b"".join(part))
        team.run("sync", now=TWO_PM)
    assert standing(team) == {"codex": (10, 100), "login-bbbb2222": (20, 41)}
