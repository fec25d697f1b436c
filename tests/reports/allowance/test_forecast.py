from datetime import UTC

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from seatmeter.reports.allowance.estimate.forecast import forecast
from seatmeter.reports.allowance.estimate.ledger import budget_ledger
from seatmeter.reports.allowance.estimate.spend import Spend
from seatmeter.reports.allowance.estimate.windows import Window
from tests import lines
from tests.meter import THURSDAY, audit, hour, hours_in

HOURS = np.arange(-672, 168)


def forecast_at(now, usd_in_hour):
    """For a budget of $100 that resets on Thursday at 13:00, after four weeks of the same."""
    usd = np.cumsum([0, *(usd_in_hour(int(h)) for h in HOURS)], dtype=float)
    spend = Spend(hour(0).timestamp() + 3600.0 * np.append(HOURS, 168), usd)
    *earlier, ledger = [
        budget_ledger(Window(hour(start), hour(start + 168)), spend, hour(min(start + 168, now)), 100)
        for start in range(-672, 1, 168)
    ]
    return forecast(ledger, earlier, hour(now), UTC)


def morning_batches(team, usd, days, until):
    """A dear batch from 09:00 to 11:00 on these weekdays, for four weeks, and a little work after it."""
    quarters = [q / 4 for q in range(-672 * 4, until * 4) if hour(q / 4).weekday() in days]
    batch = [lines.step(hour(q + 0.1), output=round(usd * 5000)) for q in quarters if hour(q).hour in (9, 10)]
    team.write("s1.jsonl", *batch, *(lines.step(hour(q), output=40) for q in quarters if hour(q).hour == 15))


def test_72_percent_on_tuesday_evening_runs_out_in_wednesdays_batch(team):
    team.settings('[accounts.team]\nreset = "Mon 00:00"\nweekly_budget_usd = 100')
    # Each batch takes 36%, so Wednesday's ends it after an hour and 33 minutes.
    morning_batches(team, 36, range(7), 127)
    found = audit(team, 127)
    assert round(found["used_percent"]) == 72 and hours_in(found["runs_out_at"]) == approx(141.55, abs=0.1)
    assert found["forecast"]["clearly_short"]
    assert "it runs out about Wed Dec 16 11:00" in " ".join(team.run("allowance", now=hour(127)).out.split())


def test_72_percent_is_warned_of_too_where_the_last_batch_only_just_ends_it():
    ahead = forecast_at(127, lambda h: 7.2 * (hour(h).hour in (9, 10)))
    assert ahead.clearly_short and not ahead.likely_to_last and ahead.ordinary_day_points == approx(14.4)


def test_97_percent_is_not_likely_to_last_even_with_no_work_expected_before_the_reset(team):
    team.settings('[accounts.team]\nreset = "Thu 08:00"\nweekly_budget_usd = 100')
    morning_batches(team, 19.4, range(5), 150)
    found = audit(team, 150)
    assert (round(found["used_percent"]), found["runs_out_at"]) == (97, None)
    assert not found["forecast"]["likely_to_last"]
    assert "97% of the budget is used, and one ordinary day would use the rest." in team.run(
        "allowance", now=hour(150)
    ).out.replace("\n", " ")


def test_a_steady_team_with_room_is_likely_to_last_unless_a_machine_is_missing(team):
    team.settings(f"{THURSDAY}weekly_budget_usd = 100")
    morning_batches(team, 10, range(5), 127)
    assert audit(team, 127)["forecast"]["percent_at_reset"] == approx(50, abs=0.1)
    assert "likely to last" in team.run("allowance", now=hour(127)).out
    assert "likely to last" not in team.run("allowance", now=hour(155)).out


def test_a_dear_day_that_comes_once_a_week_is_expected():
    def usd(h):
        return 2.5 if hour(h).weekday() == 2 else 0.25

    assert forecast_at(100, usd).percent_at_reset == approx(96) and not forecast_at(100, usd).likely_to_last
    assert forecast_at(100, lambda h: 1.1 * usd(h)).clearly_short


def test_a_quiet_team_that_starts_to_use_a_quarter_a_day_is_warned_a_day_ahead():
    assert forecast_at(72, lambda h: 25 / 24 if h >= 0 else 5 / 24).clearly_short


def test_one_dear_day_does_not_alarm_a_steady_team():
    assert not forecast_at(48, lambda h: 20 / 24 if 0 <= h < 24 else 7 / 24).clearly_short


def test_days_spent_waiting_at_the_limit_do_not_count_as_quiet_days():
    ahead = forecast_at(24, lambda h: 25 / 24 * (h % 168 < 96))
    assert (ahead.points_per_day, ahead.runs_out_at) == (approx(25), hour(96))


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from([0, 0, 0, 0.1, 1, 6]), min_size=5, max_size=31), st.integers(1, 167))
def test_likely_to_last_is_never_said_where_an_ordinary_day_would_end_it(pattern, now):
    def usd(h):
        return pattern[h % len(pattern)]

    if ahead := forecast_at(now, usd):
        days = [sum(map(usd, range(midnight, midnight + 24))) for midnight in range(-661, now - 23, 24)]
        if ahead.likely_to_last:
            assert sum(map(usd, range(now))) + np.median([day for day in days if day]) < 100 + 1e-6
            assert ahead.runs_out_at is None
        assert ahead.runs_out_at or not ahead.clearly_short
