"""How well the allowance's fit and forecast do on simulated accounts: python -m benchmarks.allowance_fit"""

import sys
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np

from seatmeter.reports.allowance.forecast import find_rhythm, forecast
from seatmeter.reports.allowance.ledger import meter_ledger
from seatmeter.reports.allowance.readings import Reading
from seatmeter.reports.allowance.spend import Spend, moment_at
from seatmeter.reports.allowance.windows import WEEK, Window

START = datetime(2026, 12, 10, 13, tzinfo=UTC)
QUARTERS = 7 * 96


class Fitted(NamedTuple):
    within_5_percent: float
    range_holds: float
    unexplained_points: float


class Foreseen(NamedTuple):
    range_holds: float
    false_warnings: float
    warned_in_time: float


def office_hours(random, weeks):
    """Times, and the work in each quarter of an hour: long, uneven weekdays and quiet weekends."""
    times = (START - (weeks - 1) * WEEK).timestamp() + 900 * np.arange(weeks * QUARTERS + 1)
    day, hour = (times[:-1] // 86_400).astype(int), times[:-1] % 86_400 / 3600
    load = random.lognormal(0, 0.25, 7 * weeks + 1)[day - day[0]] * np.where((day + 3) % 7 < 5, 1, 0.1)
    return times, load * ((hour >= 8) & (hour < 20)) * random.gamma(2, 0.5, len(day))


def whole_numbers(random):
    """Whether the meter rounds or cuts off is not known, so accounts do either."""
    return np.floor if random.random() < 0.5 else np.round


def fit_accounts(accounts, readings=5, points=30, scatter=0.0, outside=0.0, seed=1):
    """`scatter` is how far an hour's points stray from its cost. `outside` is planted in the first night."""
    random, results = np.random.default_rng(seed), []
    for _ in range(accounts):
        usd_per_point, whole = random.uniform(5, 80), whole_numbers(random)
        times, work = office_hours(random, 1)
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
        seen = [Reading(moment_at(times[index]), float(whole(meter[index]))) for index in indexes]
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


def forecast_accounts(accounts, hours, weeks=4, seed=1):
    """Teams that want 60 to 180 points a week, judged `hours` into the window, with `weeks` of steps."""
    random, holds, warned = np.random.default_rng(seed), [], {True: [], False: []}
    now = START + timedelta(hours=hours)
    for _ in range(accounts):
        times, work = office_hours(random, weeks)
        spend = Spend(times, np.append(0, work.cumsum()) * random.uniform(60, 180) * weeks / work.sum())
        meter = spend.usd - spend.before(np.array([START.timestamp()]))
        used = float(np.interp(now.timestamp(), times, meter))
        if used >= 99:
            continue
        starts = [START - back * WEEK for back in range(weeks - 1, 0, -1)]
        earlier = [meter_ledger(Window(start, start + WEEK), spend, start + WEEK, None) for start in starts]
        window = Window(START, START + WEEK, [Reading(now, float(whole_numbers(random)(used)))])
        ahead = forecast(meter_ledger(window, spend, now, None), now, find_rhythm(earlier, UTC))
        holds.append(ahead.path[1, -1] <= meter[-1] <= ahead.path[3, -1])
        if meter[-1] < 100 or meter[-97] >= 100:
            warned[meter[-1] >= 100].append(ahead.clearly_short)
    return Foreseen(np.mean(holds), np.mean(warned[False]), np.mean(warned[True]))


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
    print("\n| Forecast | 90% range holds | False warnings | Warned, if a day short |\n|---|---|---|---|")
    for weeks, rhythm in ((4, "rhythm known"), (1, "first week")):
        for hours in (24, 96, 120):
            result = forecast_accounts(accounts // 2, hours, weeks)
            print("| After {} hours, {} | {:.0%} | {:.0%} | {:.0%} |".format(hours, rhythm, *result))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
