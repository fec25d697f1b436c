import csv
import io

from pytest import approx

from tests import lines
from tests.meter import THURSDAY, audit, hour, hours_in, limit_hit, seen, typed, work


def said(team, hours, *arguments):
    return " ".join(team.run("allowance", *arguments, now=hour(hours)).out.split())


def assert_parts_sum_to_the_meter(found):
    for part in ("seats", "days", "models"):
        points = sum(row["percent"] for row in found[part])
        assert points + found["unexplained_percent"] == approx(found["used_percent"], abs=1e-5)


def test_a_quarter_in_a_steady_day_runs_out_96_hours_after_the_reset(team):
    team.settings(THURSDAY)
    work(team, 0, 24, 15)
    work(team, 0, 24, 5, "tester")
    typed(team, (24, 25))
    found = audit(team, 24)
    assert found["window"] == {"start": hour(0).isoformat(), "end": hour(168).isoformat()}
    assert (found["cost_usd"], found["used_percent"], hours_in(found["runs_out_at"])) == (480, 25, 96)
    assert 48 < hours_in(found["forecast"]["earliest"]) < 96 < hours_in(found["forecast"]["latest"]) < 168
    assert [(seat["seat"], seat["percent"]) for seat in found["seats"]] == [
        ("builder", 18.75),
        ("tester", 6.25),
    ]
    assert (found["lasting_points_per_day"], found["lasting_usd_per_day"]) == (12.5, 240)
    assert found["contexts"][0]["seat"] == "builder" and len(found["hours"]) == 5
    assert "Steady outside use cannot be told" in said(team, 24)


def test_with_no_reading_there_are_dollars_and_no_percentage(team):
    work(team, 0, 5)
    found = audit(team, 6)
    assert found["window"] == {"start": None, "end": None} and found["cost_usd"] == 50
    assert found["used_percent"] is found["runs_out_at"] is found["seats"][0]["percent"] is None
    assert "seatmeter meter PERCENT" in said(team, 6) and "%" not in said(team, 6)


def test_an_empty_database_has_an_audit_in_each_format(team):
    for format in ("table", "json", "csv"):
        team.run("allowance", "--format", format)


def test_typed_readings_with_no_reset_give_a_fit_and_ask_for_the_reset(team):
    work(team, 0, 20)
    typed(team, (10, 30), (20, 40))
    found = audit(team, 20)
    assert (found["used_percent"], found["runs_out_at"]) == (40, None)
    assert found["fit"]["usd_per_point"] == approx(10)
    assert_parts_sum_to_the_meter(found)
    assert "reset =" in said(team, 20)


def test_a_rise_between_readings_with_no_steps_is_unexplained(team):
    team.settings(THURSDAY)
    work(team, 0, 10)
    work(team, 20, 35)
    typed(team, (10, 10), (20, 18), (30, 28))
    found = audit(team, 35)
    assert (found["used_percent"], found["unexplained_percent"]) == approx((33, 8))
    assert found["fit"]["usd_per_point"] == approx(10) and found["used_percent_is_estimate"]
    assert [(hours_in(rise["start"]), hours_in(rise["end"])) for rise in found["unexplained"]] == [(10, 20)]
    assert_parts_sum_to_the_meter(found)


def test_a_jump_while_the_team_works_is_unexplained_too(team):
    team.settings(THURSDAY)
    work(team, 0, 30)
    typed(team, (10, 10), (20, 32), (30, 42))
    assert audit(team, 30)["unexplained_percent"] == approx(12)


def test_stale_repeats_of_idle_sessions_change_nothing(team):
    work(team, 0, 40)
    fresh = [seen(h, h) for h in (10, 20, 30)]
    stale = [
        seen(10.1, 10, "idle"),
        seen(25, 10, "idle"),
        seen(35, 20, "late"),
        seen(38, 30),
        seen(39, 90, "old", 0),
    ]
    team.write("readings.jsonl", *fresh, *stale)
    found = audit(team, 40)
    assert [reading["percent"] for reading in found["readings"]] == [10, 20, 30]
    assert (found["used_percent"], found["fit"]["usd_per_point"]) == approx((40, 10))


def test_a_passing_login_to_another_account_does_not_move_the_window(team):
    work(team, 0, 40)
    team.write("readings.jsonl", seen(10, 10), seen(15, 70, "guest", 60), seen(20, 20), seen(30, 30))
    found = audit(team, 40)
    assert (hours_in(found["window"]["end"]), found["used_percent"]) == approx((168, 40))


def test_a_mid_week_drop_scales_the_earlier_points_and_starts_a_new_fit(team):
    work(team, 0, 101)
    team.write("readings.jsonl", seen(30, 30), seen(60, 60), seen(61, 30), seen(81, 40), seen(101, 50))
    found = audit(team, 101)
    assert (found["used_percent"], found["fit"]["usd_per_point"], len(found["drops"])) == approx((50, 20, 1))
    assert found["window"]["start"] == hour(0).isoformat() and found["unexplained_percent"] == 0
    assert_parts_sum_to_the_meter(found)


def test_an_early_reset_with_a_new_reset_time_starts_a_window(team):
    work(team, 0, 70)
    team.write(
        "readings.jsonl",
        seen(40, 40),
        seen(60, 10, resets=218),
        seen(65, 45, "idle"),
        seen(70, 20, resets=218),
    )
    found, before = audit(team, 70), audit(team, 70, "--back", 1)
    assert [hours_in(edge) for edge in found["window"].values()] == [50, 218]
    assert (found["cost_usd"], found["used_percent"], found["began_early"]) == (200, 20, True)
    assert [hours_in(edge) for edge in before["window"].values()] == [0, 50]
    assert before["used_percent"] == approx(50)


def test_an_early_reset_that_keeps_the_reset_time_starts_a_window_too(team):
    team.settings(THURSDAY)
    work(team, 0, 70)
    typed(team, (40, 40), (60, 10), (70, 20))
    found = audit(team, 70)
    assert [hours_in(edge) for edge in found["window"].values()] == approx([50, 168], abs=0.5)
    assert (found["cost_usd"], found["used_percent"], found["fit"]["usd_per_point"]) == approx((200, 20, 10))
    assert_parts_sum_to_the_meter(found)


def test_only_a_weekly_limit_hit_is_a_reading_and_the_others_are_counted(team):
    work(team, 0, 60)
    five_hour = [limit_hit(3, "five_hour", 5), limit_hit(4, "five_hour", 5), limit_hit(9, "five_hour", 10)]
    team.write("builder.jsonl", *five_hour, limit_hit(12), limit_hit(13, "seven_day_opus"))
    found = audit(team, 20)
    assert found["used_percent"] is None
    assert found["limit_hits"] == {"five_hour": 2, "seven_day_opus": 1, "throttled": 1}
    team.write("builder.jsonl", limit_hit(50, "seven_day"), limit_hit(58, "seven_day"))
    found = audit(team, 60)
    assert (found["used_percent"], hours_in(found["runs_out_at"])) == (100, 50)
    assert found["fit"]["usd_per_point"] == approx(5) and found["window"]["end"] == hour(168).isoformat()
    assert_parts_sum_to_the_meter(found)


def test_an_estimate_stops_at_the_limit(team):
    work(team, 0, 30)
    team.write("readings.jsonl", seen(10, 50))
    found = audit(team, 30)
    assert (found["used_percent"], hours_in(found["runs_out_at"])) == approx((100, 20), abs=0.3)
    assert_parts_sum_to_the_meter(found)


def test_fast_mode_is_left_out_of_an_allowance_and_counts_against_a_budget(team):
    team.settings(THURSDAY)
    work(team, 0, 10)
    work(team, 0, 10, 10, "hasty", usage={"speed": "fast"})
    typed(team, (10, 10))
    found = audit(team, 10)
    assert (found["cost_usd"], [seat["seat"] for seat in found["seats"]]) == (100, ["builder"])
    team.settings(f"{THURSDAY}weekly_budget_usd = 1000")
    assert audit(team, 10)["cost_usd"] == 100 + found["fast_usd"] > 200


def test_a_budget_gets_the_same_audit_with_no_readings(team):
    team.settings(f"{THURSDAY}weekly_budget_usd = 960")
    work(team, 0, 120)
    found = audit(team, 24)
    assert (found["used_percent"], hours_in(found["runs_out_at"]), found["seats"][0]["percent"]) == (
        25,
        96,
        25,
    )
    found = audit(team, 120)
    assert (found["used_percent"], hours_in(found["runs_out_at"])) == approx((125, 96), abs=0.3)


def test_two_accounts_keep_their_own_machines_resets_and_readings(team, tmp_path):
    team.settings(
        f'{THURSDAY}[accounts.solo]\nreset = "Fri 01:00"\n'
        f'[machines.a]\npath = "{tmp_path}/a"\naccount = "team"\n'
        f'[machines.b]\npath = "{tmp_path}/b"\naccount = "solo"\n'
    )
    work(team, 0, 24, 10, folder=tmp_path / "a")
    work(team, 0, 24, 1, "writer", tmp_path / "b")
    team.run("sync", now=hour(24))
    assert "several accounts" in team.run("meter", 25, status=2).err
    team.run("meter", 25, "--account", "team", now=hour(24))
    team.run("meter", 4, "--account", "solo", now=hour(24))
    assert [
        (a["account"], hours_in(a["window"]["start"]), a["cost_usd"], a["used_percent"])
        for a in team.json("allowance", now=hour(24))["accounts"]
    ] == [("team", 0, 240, 25), ("solo", 12, 12, 4)]


def test_a_window_across_a_clock_change_keeps_its_wall_clock_time(team):
    team.settings(THURSDAY, "Europe/Berlin")
    times = ("2026-10-22T10:59:59Z", "2026-10-22T11:00:00Z", "2026-10-29T11:59:59Z", "2026-10-29T12:00:00Z")
    team.write("s1.jsonl", *(lines.step(at, output=40_000) for at in times))
    found = audit(team, 0, "--at", "2026-10-25")
    assert found["window"] == {"start": "2026-10-22T13:00:00+02:00", "end": "2026-10-29T13:00:00+01:00"}
    assert found["cost_usd"] == 2


def test_a_reset_seen_months_ago_still_places_the_window(team):
    team.write("readings.jsonl", seen(1, 1))
    found = audit(team, 168 * 20 + 5)
    assert hours_in(found["window"]["start"]) == 168 * 20 and found["used_percent"] is None


def test_it_says_when_a_point_buys_clearly_less_than_before(team):
    team.settings(THURSDAY)
    for week, points in enumerate((40, 41, 60)):
        work(team, 168 * week, 168 * week + 40)
        typed(team, (168 * week + 40, points))
    assert audit(team, 400)["point_buys"] == "less"
    assert audit(team, 400, "--back", 1)["point_buys"] is None
    assert "clearly less than in earlier windows" in said(team, 400)


def test_the_forecast_follows_the_weekly_rhythm_over_a_weekend(team):
    team.settings(THURSDAY)
    busy = [h for h in range(-504, 80) if hour(h).weekday() < 5 and 9 <= hour(h).hour < 17]
    team.write("s1.jsonl", *(lines.step(hour(h + 0.5), output=400_000) for h in busy))
    typed(team, (80, 42))
    found = audit(team, 80)
    # Twelve working hours took 42 points, so the rest lasts 16.6 more: until Wednesday morning.
    assert found["forecast"]["follows_rhythm"] and hours_in(found["runs_out_at"]) == approx(141, abs=2)


def test_a_silent_machine_is_named(team):
    work(team, 0, 5)
    team.run("sync", now=hour(5))
    assert "studio has not reported" in said(team, 40)


def test_names_stay_text_in_csv_and_the_terminal(team):
    name = "=[bold]<b>x"
    team.write("s1.jsonl", lines.seat(name), lines.step(hour(1), output=40_000), seen(2, 3))
    audit(team, 4)
    rows = list(csv.DictReader(io.StringIO(team.run("allowance", "--format", "csv", now=hour(4)).out)))
    assert (rows[0]["name"], rows[-1]["by"], rows[-1]["percent"]) == (f"'{name}", "total", "3.0")
    out = team.run("allowance", now=hour(4)).out
    assert name in out and max(map(len, out.splitlines())) <= 80
