"""How well the allowance's fit does on simulated accounts: python -m benchmarks.allowance_fit"""

import sys
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from seatmeter.reports.allowance.estimate.ledger import meter_ledger
from seatmeter.reports.allowance.estimate.readings import MeterReading
from seatmeter.reports.allowance.estimate.spend import Spend, moment_at
from seatmeter.reports.allowance.estimate.windows import WEEK, Window

START = datetime(2026, 12, 10, 13, tzinfo=UTC)
QUARTERS = 7 * 96


class Fitted(NamedTuple):
    within_5_percent: float
    range_holds: float
    unexplained_points: float


def office_hours(random):
    """Times, and the work in each quarter of an hour: long, uneven weekdays and quiet weekends."""
    times = START.timestamp() + 900 * np.arange(QUARTERS + 1)
    day, hour = (times[:-1] // 86_400).astype(int), times[:-1] % 86_400 / 3600
    load = random.lognormal(0, 0.25, 8)[day - day[0]] * np.where((day + 3) % 7 < 5, 1, 0.1)
    return times, load * ((hour >= 8) & (hour < 20)) * random.gamma(2, 0.5, len(day))


def whole_numbers(random):
    """Whether the meter rounds or cuts off is not known, so accounts do either."""
    return np.floor if random.random() < 0.5 else np.round


def fit_accounts(accounts, readings=5, points=30, scatter=0.0, outside=0.0, seed=1):
    """`scatter` is how far an hour's points stray from its cost. `outside` is planted in the first night."""
    random, results = np.random.default_rng(seed), []
    for _ in range(accounts):
        usd_per_point, whole = random.uniform(5, 80), whole_numbers(random)
        times, work = office_hours(random)
        work *= 100 / work.sum()
        strays = random.lognormal(-(scatter**2) / 2, scatter, QUARTERS // 4).repeat(4)
        meter = np.append(0, (work * strays).cumsum())
        marks = (np.arange(1, readings + 1) - random.uniform(0, 0.5, readings)) * points / readings
        marks[-1] = points + random.random()
        indexes = np.unique(np.searchsorted(meter, marks))
        if outside:
            dusk, dawn = 8 * 4, 18 * 4
            indexes = np.union1d(indexes, [dusk, dawn])
            meter[dawn:] += outside
        seen = [MeterReading(moment_at(times[index]), float(whole(meter[index]))) for index in indexes]
        spend = Spend(times, np.append(0, work.cumsum()) * usd_per_point)
        ledger = meter_ledger(Window(START, START + WEEK, seen), spend, seen[-1].at, None)
        fit = ledger.fit
        results.append(
            (
                abs(fit.usd_per_point / usd_per_point - 1) <= 0.05,
                fit.low <= usd_per_point <= fit.high,
                sum(span.unexplained for span in ledger.spans),
            )
        )
    return Fitted(*np.mean(results, axis=0))


def main(accounts):
    print("| Readings | Within 5% | 90% range holds | Unexplained points |\n|---|---|---|---|")
    for label, case in {
        "1 at 25 points": {"readings": 1, "points": 25},
        "5 over 30 points": {},
        "5 over 30 points, hours stray by 5%": {"scatter": 0.05},
        "5 over 30 points, hours stray by 10%": {"scatter": 0.1},
        "5 over 30 points, hours stray by 25%": {"scatter": 0.25},
        "80 over 80 points, hours stray by 10%": {"readings": 80, "points": 80, "scatter": 0.1},
        "7 over 30 points, and 8 points outside": {"outside": 8},
    }.items():
        print("| {} | {:.1%} | {:.0%} | {:.1f} |".format(label, *fit_accounts(accounts, **case)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
