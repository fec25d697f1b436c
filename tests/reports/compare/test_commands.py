import csv
import io
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from seatmeter.reports.compare.windows import around
from tests.lines import step
from tests.reports.compare.weeks import A_WEEK_LATER, AT, compare, said, work


def days(result):
    return [(period["start"][5:16], period["end"][5:16]) for period in result["periods"].values()]


def test_changes_are_logged_once_listed_and_removed(team):
    team.settings(timezone="Europe/Berlin")
    for _ in range(2):
        team.run("change", "add", "fresh starts", "--at", AT)
    added = team.run("change", "add", "a shorter brief", "--seat", "biulder", now="2026-12-16T10:00")
    first, second = team.json("change", "list")["rows"]

    assert "no seat 'biulder'" in added.err
    assert first == {"id": 1, "at": "2026-12-14T00:00:00+01:00", "text": "fresh starts", "seat": None}
    assert (second["at"], second["seat"]) == ("2026-12-16T10:00:00+01:00", "biulder")
    assert "a shorter brief" in team.run("change", "remove", second["id"]).out
    assert team.run("change", "list").out == "1  Mon 2026-12-14 00:00, for the team\n   fresh starts\n"


def test_a_changes_text_stays_text_in_the_terminal_and_in_csv(team):
    team.run("change", "add", "=SUM(1)\x1b[2J\r\n[red]x[/red] \udcff")

    assert "=SUM(1) [2J [red]x[/red]\n" in team.run("change", "list").out
    assert ",'=SUM(1)" in team.run("change", "list", "--format", "csv").out


def test_bad_arguments_are_refused_by_name(team):
    early, late = "2026-12-01..2026-12-08", "2026-12-07..2026-12-14"
    for arguments, named in [
        (["change", "add", " \n"], "TEXT"),
        (["change", "add", "x" * 201], "at most 200"),
        (["change", "add", "x", "--at", "soon"], "--at"),
        (["change", "add", "x", "--seat", ""], "--seat"),
        (["change", "remove", 10**30], "no change"),
        (["compare"], "no change yet"),
        (["compare", "--change", 7], "--change"),
        (["compare", "--change", 1, "--at", AT], "only one"),
        (["compare", "--at", AT, "--days", 0], "--days"),
        (["compare", "--at", AT, "--seat", "nobody"], "no seat"),
        (["compare", "--at", AT, "--send"], "mail"),
        (["compare", "--before", early], "go together"),
        (["compare", "--before", AT, "--after", late], "not a range"),
        (["compare", "--before", f"{AT}..{AT}", "--after", late], "later than its start"),
        (["compare", "--before", early, "--after", late], "until --before has ended"),
    ]:
        assert named in team.run(*arguments, status=2).err


def test_a_running_week_is_set_against_the_same_weekdays_and_hours(team):
    work(team, -1, tasks=28)
    work(team, 0, tasks=28, context=50_000)
    result = compare(team, now="2026-12-16T12:00")

    assert days(result) == [("12-07T00:00", "12-09T12:00"), ("12-14T00:00", "12-16T12:00")]
    assert (result["running"], result["verdict"], result["after"]["steps"]) == (True, "cheaper", 40)
    assert result["usd_a_week"] == pytest.approx(-28 * 4 * 0.025, rel=0.02)


def test_the_weeks_follow_the_wall_clock_when_it_changes():
    zone = ZoneInfo("Europe/Berlin")
    windows = around(datetime(2026, 10, 26, 8, tzinfo=UTC), 7, datetime(2027, 1, 1, tzinfo=UTC), zone)

    assert windows.before.start.astimezone(zone).isoformat() == "2026-10-19T09:00:00+02:00"


def test_compare_takes_the_latest_change_a_number_of_days_or_two_ranges(team):
    for week in (-2, -1, 0):
        work(team, week)
    team.run("change", "add", "older", "--at", "2026-12-01")
    team.run("change", "add", "latest", "--at", AT)
    team.run("change", "add", "planned", "--at", "2027-02-01")
    ranges = "--before", "2026-11-30..2026-12-14", "--after", "2026-12-14..2026-12-21"

    assert days(compare(team, "--days", 3)) == [
        ("12-11T00:00", "12-14T00:00"),
        ("12-14T00:00", "12-17T00:00"),
    ]
    result = team.json("compare", *ranges, now=A_WEEK_LATER)
    assert (result["before"]["steps"], result["working_steps"]["change"]) == (64, 0)
    assert "differ in length" in said(team, *ranges)
    assert "too early to tell" in said(team, "--change", 3)


def test_long_after_the_periods_no_seat_is_too_early_or_gone_for_good(team):
    for week, seat in ((-1, "builder"), (0, "builder"), (-1, "away"), (0, "joiner")):
        work(team, week, seat)
    team.run("sync")
    text = team.run("compare", "--at", AT, "--details", now="2027-03-01").out

    assert "too early" not in text and text.count("too little data") == 2
    assert "(gone)" not in text and "away (no steps)" in text


def test_a_single_day_is_named_once(team):
    work(team, 0)
    team.run("sync")
    assert "Dec 14, 2026 against Dec 13, 2026." in said(team, "--at", AT, "--days", 1)


def test_the_table_fits_80_columns_and_csv_has_the_team_and_each_seat(team):
    for seat in ("=cmd", "a-seat-with-a-very-long-name-indeed@some-rig"):
        work(team, -1, seat)
        work(team, 0, seat, context=50_000)
    result = compare(team)
    table, text = (team.run("compare", "--at", AT, "--format", f, now=A_WEEK_LATER).out for f in ("table", "csv"))
    rows = list(csv.DictReader(io.StringIO(text)))

    assert max(map(len, table.splitlines())) <= 80
    assert [row["seat"][:5] for row in rows] == ["", "'=cmd", "a-sea"]
    assert float(rows[0]["cost_per_working_step_change"]) == result["cost_per_working_step"]["change"]


def test_compare_fits_one_screen_and_an_escape_in_a_damaged_files_name_stays_out_of_the_details(team):
    for seat in ("builder", "tester", "writer"):
        work(team, -1, seat, effort="medium", commits=1)
        work(team, 0, seat, context=50_000, effort="high", commits=1)
    team.write("bad\x1b[2J.jsonl", step(), b"{broken\n", step(1))
    compare(team)
    short, long = (team.run("compare", "--at", AT, *more, now=A_WEEK_LATER).out for more in ([], ["--details"]))

    assert len(short.splitlines()) <= 24
    assert "Each seat before" in long and "[2J.jsonl" in long and "\x1b" not in short + long
