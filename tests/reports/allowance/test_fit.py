from pytest import approx

from benchmarks.allowance_fit import fit_accounts


def test_five_readings_over_30_points_recover_the_allowance_within_5_percent():
    assert fit_accounts(200).within_5_percent >= 0.99


def test_the_fits_range_holds_the_truth_about_nine_times_in_ten():
    assert 0.85 <= fit_accounts(300, scatter=0.05).range_holds <= 0.96


def test_planted_outside_use_is_unexplained_and_spares_the_fit():
    found = fit_accounts(100, outside=8)
    assert found.unexplained_points == approx(8, abs=0.3) and found.within_5_percent >= 0.97
