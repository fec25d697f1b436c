import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.verdict import simulate
from seatmeter.reports.compare.jackknife import UnitPair, Units, estimate, t_quantile
from seatmeter.reports.compare.verdict import choose_baseline, judge


def units(per_step, steps=10, days=7):
    counts = np.full(len(per_step), float(steps))
    return Units(np.array(per_step, float) * (steps or 1), counts, np.ones(len(counts)), days)


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (2, 4.303), (4, 2.776), (10, 2.228), (120, 1.980), (1e9, 1.960)]
)
def test_the_t_quantile_is_that_of_the_tables(freedom, tabled):
    assert t_quantile(freedom) == pytest.approx(tabled, abs=0.002)


def test_a_seats_interval_is_the_textbook_jackknife_with_welchs_t():
    sides = [1.0, 1.4, 0.7, 2.1, 1.1, 0.9], [0.5, 0.8, 0.4, 0.6, 0.9]
    variances = []
    for side in sides:
        logs = [math.log(np.mean(np.delete(side, unit))) for unit in range(len(side))]
        variances.append((len(side) - 1) * np.var(logs))
    freedom = sum(variances) ** 2 / (variances[0] ** 2 / 5 + variances[1] ** 2 / 4)
    reach, ratio = t_quantile(freedom) * math.sqrt(sum(variances)), 0.64 / 1.2

    assert estimate([UnitPair(*map(units, sides))]) == pytest.approx(
        (1.2, 0.64, ratio - 1, ratio * math.exp(-reach) - 1, ratio * math.exp(reach) - 1)
    )


any_units = st.lists(st.tuples(st.sampled_from([0, 0.01, 1, 7.5, 900]), st.integers(0, 40)), max_size=7).map(
    lambda rows: Units(*np.array([(usd, steps, steps > 0) for usd, steps in rows], float).reshape(-1, 3).T)
)


@settings(deadline=None, max_examples=60)
@given(st.lists(st.builds(UnitPair, any_units, any_units), max_size=4))
def test_any_units_give_finite_figures_and_swapping_the_periods_swaps_them(seats):
    forward = judge(seats).cost_per_working_step
    back = judge([UnitPair(after, before) for before, after in seats]).cost_per_working_step

    assert all(figure is None or math.isfinite(figure) for figure in forward)
    assert (back.after, back.before) == pytest.approx((forward.before, forward.after))
    assert forward.low is None or forward.low <= forward.change <= forward.high


def test_a_sure_change_under_a_tenth_is_no_clear_change():
    assert judge([UnitPair(units([1] * 9), units([0.91] * 9))]).verdict == "no_clear_change"
    assert judge([UnitPair(units([1] * 9), units([0.9] * 9))]).verdict == "cheaper"
    assert judge([UnitPair(units([1] * 9), units([1.1] * 9))]).verdict == "dearer"


def test_a_small_seat_with_one_context_does_not_hide_the_teams_saving():
    seats = [UnitPair(units([1] * 9), units([0.5] * 9)), UnitPair(units([1]), units([1]))]
    assert judge(seats).verdict == "cheaper"


def test_one_context_alone_cannot_carry_the_teams_verdict():
    seats = [UnitPair(units([1] * 9), units([1] * 9)), UnitPair(units([10], 90), units([1], 90))]
    assert judge(seats).verdict == "no_clear_change"


def test_two_contexts_that_agree_by_luck_do_not_carry_the_teams_verdict():
    seats = [UnitPair(units([1] * 9), units([1] * 9)), UnitPair(units([4, 9, 22, 7, 18], 18), units([6, 6], 45))]
    assert judge(seats).verdict == "no_clear_change"


def test_seats_of_one_context_each_give_a_verdict_when_they_move_together():
    seats = [UnitPair(units([usd]), units([usd / 2 + 0.02 * usd**2])) for usd in range(1, 7)]
    assert judge(seats).verdict == "cheaper"


def test_a_seat_that_only_idled_is_a_cost_on_everyones_steps():
    seats = [UnitPair(units([1] * 5), units([1] * 5)), UnitPair(units([5] * 5, steps=0), units([]))]
    assert judge(seats).cost_per_working_step[:2] == pytest.approx((1.5, 1))
    assert judge(seats).verdict == "cheaper"


def test_the_baseline_grows_only_as_far_as_it_helps():
    assert choose_baseline([units([1] * count) for count in (2, 5, 8, 11)]) == 1
    assert choose_baseline([units([1] * count) for count in (1, 2, 3, 3)]) == 2


@pytest.mark.parametrize(
    "scenario",
    [
        "short tasks, 25 a week",
        "one growing context, 6 compactions a week",
        "heavy tails, 25 tasks a week",
        "that team, work shifted to a cheaper seat",
    ],
)
def test_with_no_real_change_few_runs_get_a_verdict(scenario):
    verdicts = simulate(scenario, runs=150)
    # 7%, and what chance adds to it in so few runs.
    assert verdicts["cheaper"] + verdicts["dearer"] <= 16


def test_a_halved_context_is_found_nine_times_in_ten():
    assert simulate("context halved, spread 0.45", runs=300)["cheaper"] >= 270
