"""Back-tests the forecast hour by hour on real weeks: python -m benchmarks.forecast TEAM_HISTORY

Each person and the whole team get weekly budgets of several sizes, which reset at several times. The forecast is made
at every hour of every window that has work, from what was known by then.
"""

import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.real_weeks import loaded
from seatmeter.reports.allowance.estimate.forecast import NEARLY_USED_PERCENT, WARNING_CHANCE, WARNING_PERCENT, forecast
from seatmeter.reports.allowance.estimate.ledger import budget_ledger
from seatmeter.reports.allowance.estimate.spend import Spend, moment_at
from seatmeter.reports.allowance.estimate.windows import WEEK, Window

# As multiples of the median week with work.
BUDGETS = (0.5, 0.75, 1, 1.5, 2, 3)
# As hours after Monday 00:00: Tuesday 09:00, Wednesday 17:00, Friday 02:00 and Sunday 20:00.
RESETS = (33, 65, 98, 164)
HOUR, DAY = timedelta(hours=1), timedelta(1)


class Judged(NamedTuple):
    """A window. `chance` is the highest forecast, up to a day before it ran out or else up to its end."""

    who: str
    budget: float
    ran_out: bool
    chance: float
    # How much was used by the same time.
    percent: float
    # For each forecast, whether its range held the true end, and whether it said "likely to last".
    range_held: list[bool]
    said_lasts: list[bool]


def judge(who, multiple, spend, start, budget_usd):
    """None for a window that ran out in its first two days, or ended between 80% and 100%."""
    window = Window(start, start + WEEK)
    whole = budget_ledger(window, spend, window.end, budget_usd)
    ran_out_at = whole.ran_out_at()
    if (ran_out_at <= start + 2 * DAY) if ran_out_at else not 0 < whole.used < 80:
        return None
    starts = [start - back * WEEK for back in (4, 3, 2, 1)]
    earlier = [budget_ledger(Window(first, first + WEEK), spend, first + WEEK, budget_usd) for first in starts]
    last = ran_out_at - DAY if ran_out_at else window.end - HOUR
    chances, range_held, said_lasts = [0], [], []
    for hours in range(1, (last - start) // HOUR + 1):
        ledger = budget_ledger(window, spend, start + hours * HOUR, budget_usd)
        if ledger.used >= WARNING_PERCENT and (ahead := forecast(ledger, earlier, start + hours * HOUR, UTC)):
            chances.append(ahead.chance)
            range_held.append(ahead.path[1, -1] - 1 <= whole.used <= ahead.path[3, -1] + 1)
            said_lasts.append(ahead.likely_to_last)
    percent = budget_ledger(window, spend, last, budget_usd).used
    return Judged(who, multiple, bool(ran_out_at), max(chances), percent, range_held, said_lasts)


def windows_of(who, steps, monday, weeks):
    times = monday.timestamp() + 900 * np.arange(weeks * 672 + 1)
    usd = np.histogram([step.at.timestamp() for step in steps], times, weights=[step.usd for step in steps])[0]
    by_week = usd.reshape(weeks, 672).sum(axis=1)
    for start in (monday + week * WEEK + reset * HOUR for week in range(4, weeks - 2) for reset in RESETS):
        near = (times >= (start - 4 * WEEK).timestamp()) & (times <= (start + WEEK).timestamp())
        spend = Spend(times[near], np.append(0, usd.cumsum())[near])
        for multiple in BUDGETS:
            if judged := judge(who, multiple, spend, start, multiple * np.median(by_week[by_week > 0])):
                yield judged


def warned(windows, ran_out, bar=WARNING_CHANCE):
    found = [window.chance >= bar for window in windows if window.ran_out == ran_out]
    return f"{np.mean(found):.0%} of {len(found)}" if found else "none"


def print_table(title, groups):
    print(f"\n| {title} | Ran out, warned a day ahead | Ended under 80%, warned |\n|---|---|---|")
    for name, windows, bar in groups:
        print(f"| {name} | {warned(windows, True, bar)} | {warned(windows, False, bar)} |")


def main(folder):
    with loaded(sorted(path for path in folder.iterdir() if path.is_dir())) as session:
        query = "select at, machine, coalesce(cost_usd, 0) as usd from charges('-infinity', 'infinity') order by at"
        steps = session.db.execute(query).fetchall()
    first = moment_at(steps[0].at.timestamp())
    monday = datetime(first.year, first.month, first.day, tzinfo=UTC) - first.weekday() * DAY - 5 * WEEK
    weeks = (steps[-1].at - monday) // WEEK + 3
    people = {name: [step for step in steps if step.machine == name] for name in sorted({s.machine for s in steps})}
    people["the team"] = steps
    windows = [window for who, own in people.items() for window in windows_of(who, own, monday, weeks)]

    bars = (0.02, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
    print_table("Chance that warns", [(f"{bar:.0%}", windows, bar) for bar in bars])
    print_table("Who", [(who, [w for w in windows if w.who == who], WARNING_CHANCE) for who in people])
    print_table("Budget", [(f"{b} weeks", [w for w in windows if w.budget == b], WARNING_CHANCE) for b in BUDGETS])
    short = [window for window in windows if window.ran_out]
    either = np.mean([w.chance >= WARNING_CHANCE or w.percent >= NEARLY_USED_PERCENT for w in short])
    print(f"\nWith the word at 80% too, {either:.0%} of those that ran out were told a day ahead.")
    print(f"A day before they ran out, {np.mean([w.percent == 0 for w in short]):.0%} had no step at all,", end=" ")
    print(f"and {np.mean([w.percent < 25 for w in short]):.0%} had used under a quarter.")
    print(
        f"The 90% range held the end in {np.mean([held for w in windows for held in w.range_held]):.0%} of forecasts."
    )
    lasts = [w.ran_out for w in windows for said in w.said_lasts if said]
    print(f'"Likely to last" was said {len(lasts):,} times, and {np.mean(lasts):.0%} of them were wrong.')


if __name__ == "__main__":
    main(Path(sys.argv[1]))
