"""Changes that nobody logged. One team of made-up seats, each with one story, is loaded once."""

from dataclasses import replace
from datetime import UTC, timedelta

import pytest

from benchmarks.setups import SONNET, START, Seat, Setup
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.compare.noticed.running_total import lasting_changes
from seatmeter.reports.compare.noticed.sentences import told
from seatmeter.reports.periods import Period
from tests import lines
from tests.team import Team

WEEK = Period(START + timedelta(7), START + timedelta(14))
NEXT_WEEK = WEEK.shifted(7, UTC)
TUESDAY = WEEK.start + timedelta(1)
NOW = NEXT_WEEK.end + timedelta(hours=8)
# By seat: what differs afterwards, and the kind and the two values that are reported.
STORIES = {
    "model": ({"model": SONNET}, ("model", "claude-opus-4-8", SONNET)),
    "effort": ({"effort": "high"}, ("effort", "medium", "high")),
    "speed": ({"fast": True}, ("speed", "standard", "fast")),
    "cache": ({"hour": False}, ("cache_lifetime", "1h", "5m")),
    "boot": ({"boot": 20_000}, ("boot", pytest.approx(30_150, abs=200), pytest.approx(20_150, abs=200))),
    "server": ({"server": 9000}, ("server", None, "tracker")),
    "update": ({"boot": 40_000, "release": 2}, ("version", "2.1.1", "2.2.1")),
    "compaction": ({"compact_at": 90_000}, ("compaction", None, pytest.approx(9e4, rel=0.05))),
}


def sessions(team, seat, plans):
    """A short session for each plan, which is a day after START and the fields of its steps."""
    for number, (day, fields) in enumerate(plans):
        at, session, fields = START + timedelta(day, hours=9), f"{seat}{number}", dict(fields)
        records, size, chars = [lines.seat(seat, session)], 10_000, fields.pop("result", 100)
        for index in range(4):
            moment, call = at + timedelta(seconds=2 * index), lines.call("Read", f"toolu_{session}_{index}")
            records.append(lines.step(moment, session, **{"read": size, "tools": [call]} | fields))
            records.append(lines.tool_result(moment, session, call=call["id"], output="x" * chars))
            size += chars
        team.write(f"{seat}.jsonl", *records)


@pytest.fixture(scope="module")
def hub(server, tmp_path_factory):
    with Team(server, tmp_path_factory.mktemp("noticed")) as team:
        team.truth = {}
        for name, (differences, _) in STORIES.items():
            seat, before = Seat(name, 5, name == "compaction", 3, odd_share=0), Setup(compact_at=10**6)
            usd = []
            for after in (None, replace(before, **differences)):
                records, costs = seat.work(2, before, after, TUESDAY - timedelta(hours=12))
                usd.append(sum(cost for _, cost in costs))
            team.write(f"{name}.jsonl", *records)
            team.truth[name] = usd[1] - usd[0]
        days, sonnet = [day for day in range(21) if day % 7 < 5], {"model": SONNET}
        sessions(team, "odd", [(day, sonnet if day in (8, 11) else {}) for day in days[:10]])
        sessions(team, "weekend", [*((day, {}) for day in days[:10]), *((12 + n / 2, sonnet) for n in range(4))])
        sessions(team, "friday", [(day, sonnet if day >= 11 else {}) for day in days])
        sessions(team, "undone", [(day, sonnet if 8 <= day < 15 else {}) for day in days])
        sessions(team, "capped", [(day, {"result": 8100 if day >= 7 else 27_000}) for day in days[:10]])
        wordy = sonnet | {"output": 270}
        sessions(team, "wordy", [(day, wordy if day >= 7 else {}) for day in days])
        updated = {"version": "2.0.1", "output": 300}
        sessions(team, "verbose", [(day, updated if day >= 7 else {"version": "2.0.0"}) for day in days[:10]])
        sessions(team, "unpriced", [(day, {} if day >= 7 else {"model": "home-made"}) for day in days[:10]])
        team.run("sync", now=NOW)
        team.week, team.next_week = (Setups.read(team.db, week, UTC) for week in (WEEK, NEXT_WEEK))
        team.noticed = {}
        for change in team.week.new():
            team.noticed.setdefault(change.seat, []).append(change)
        yield team


@pytest.mark.parametrize("seat", STORIES)
def test_a_change_is_noticed_and_priced_as_the_same_work_would_have_cost_without_it(hub, seat):
    [change] = hub.noticed[seat]
    assert (change.kind, change.before, change.after) == STORIES[seat][1]
    assert abs(change.at - TUESDAY) < timedelta(days=1)
    assert change.usd == pytest.approx(hub.truth[seat], rel=0.15 if seat in ("effort", "compaction") else 0.04)
    assert 1 <= change.usd_a_week / change.usd < 1.6


def test_odd_sessions_and_a_weekends_setup_are_no_change_and_a_late_one_is_told_once(hub):
    assert not {"odd", "weekend", "friday"} & set(hub.noticed)
    assert {(change.seat, change.after) for change in hub.next_week.new()} == {
        ("friday", SONNET),
        ("undone", "claude-opus-4-8"),
    }


def test_the_arithmetic_comes_first_and_then_what_moved_with_it(hub):
    [change] = hub.noticed["wordy"]
    # Twenty steps that read 10,150 tokens and write 270, at $0.20 and $10 a million less than before.
    assert change.usd_a_week == pytest.approx(-20 * (10_150 * 0.2 + 270 * 10) / 1e6)
    assert told([change], UTC, WEEK, in_full=False) == (
        "wordy moved from Opus 4.8 to Sonnet 4.6 on Monday. On the same steps, that saves $0.09 a week. "
        "Each step now writes 2.7 times as much, which takes back about $0.07 a week."
    )


def test_a_tools_limit_an_update_that_writes_more_and_a_model_with_no_price_are_told(hub):
    said = {seat: told(hub.noticed[seat], UTC, WEEK) for seat in ("capped", "verbose", "unpriced")}
    # In each of five sessions, three results of 7,000 tokens less are written at $6.25 and read three times at $0.50.
    assert hub.noticed["capped"][0].usd == pytest.approx(-5 * 7000 * (3 * 6.25 + 3 * 0.5) / 1e6)
    assert said["capped"].startswith("capped's Read results began to stop at 3.0k tokens on Monday.")
    assert said["verbose"].startswith("verbose's steps began to write 3.0 times as much on Monday, with Claude Code")
    assert said["unpriced"].endswith("on Monday. One of the two has no price.")


def test_the_running_total_keeps_what_lasts_and_counts_nothing_for_what_was_undone(hub):
    handed_on = [each.shift for each in lasting_changes(hub.week, [])]
    # A later report no longer sees the change itself.
    recent = {seat: [s for s in own if s.at >= NEXT_WEEK.start] for seat, own in hub.next_week.stints.items()}
    later = Setups(hub.db, NEXT_WEEK, UTC, recent)
    for setups, seats in ((hub.next_week, {"wordy", "friday"}), (later, {"wordy"})):
        usd = {each.shift.seat: each.usd for each in lasting_changes(setups, handed_on) if each.usd}
        assert set(usd) == seats
        assert usd["wordy"] == pytest.approx(hub.noticed["wordy"][0].usd)


def test_the_report_the_list_and_compare_give_the_same_change(hub):
    report = hub.json("explain", "--week", WEEK.start.date(), now=NOW)
    [noticed] = [change for change in report["noticed"] if change["seat"] == "wordy"]
    hub.run("change", "add", "Sonnet", "--at", WEEK.start.date(), "--seat", "wordy", now=NOW)
    listed = {row["id"]: row for row in hub.json("change", "list", now=NOW)["rows"]}
    assert noticed.items() <= listed["model-20261123-wordy"].items()
    assert listed[1]["text"] == "Sonnet"
    assert listed["model-20261124-undone"]["lasted"] is False
    for id in (1, noticed["id"]):
        compared = hub.json("compare", "--change", id, now=NOW)
        assert [each["usd_a_week"] for each in compared["noticed"]] == [noticed["usd_a_week"]]
    assert "there is no change" in hub.run("compare", "--change", "model-20261399-x", now=NOW, status=2).err
