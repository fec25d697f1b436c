from datetime import UTC, time
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from seatmeter.reports.allowance.estimate.forecast import forecast
from seatmeter.reports.allowance.estimate.ledger import meter_ledger
from seatmeter.reports.allowance.estimate.readings import WEEK, MeterReading
from seatmeter.reports.allowance.estimate.spend import Spend
from seatmeter.reports.allowance.estimate.windows import lay_out, split_at_early_resets
from tests.meter import hour

SINCE, NOW = -168, 300

readings = st.builds(
    MeterReading,
    st.integers(SINCE, NOW).map(hour),
    st.integers(0, 100) | st.sampled_from([0, 0.4, 99.5, 100]),
    st.sampled_from(["typed", "statusline"]),
    st.none() | st.sampled_from([0, 100, 168, 168.01, 218, 336]).map(hour),
    st.integers(1, 3),
    st.none() | st.integers(SINCE, NOW).map(hour),
    st.just(WEEK),
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(readings, max_size=14), st.lists(st.sampled_from([0, 0, 0.01, 1, 50]), min_size=8, max_size=8))
@pytest.mark.slow
def test_whatever_the_readings_the_windows_tile_and_the_parts_sum_to_the_meter(readings, paces):
    hours = np.arange(-400, NOW + 1)
    spend = Spend(hour(0).timestamp() + 3600.0 * hours, np.repeat(paces, 90)[: len(hours)].cumsum() * 1.0)
    whole = lay_out(sorted(readings, key=lambda r: r.at), (3, time(13)), hour(SINCE), hour(NOW), UTC)
    windows = [part for window in whole for part in split_at_early_resets(window, spend)]
    assert windows[0].start <= hour(SINCE) and windows[-1].start <= hour(NOW) < windows[-1].end
    assert all(a.start <= a.end == b.start for a, b in pairwise(windows))
    ledgers = []
    for window in windows:
        ledger = meter_ledger(window, spend, min(window.end, hour(NOW)), ledgers[-1].fit if ledgers else None)
        parts = [
            span.kept * points
            for span in ledger.spans
            for points in (span.points_per_usd * spend.between(span.start, span.end), span.unexplained)
        ]
        assert min(parts) >= 0 and sum(parts) == approx(ledger.used or 0, abs=1e-6) and sum(parts) < 100.001
        ledgers.append(ledger)
    if ahead := forecast(ledgers[-1], ledgers[:-1], hour(NOW), UTC):
        assert np.isfinite(ahead.path).all() and (np.diff(ahead.path[1:], axis=0) >= -1e-9).all()
