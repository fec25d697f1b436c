"""How often the verdict is wrong, and how often it finds a real change: `python -m benchmarks.verdict`.

Each run makes up five weeks of steps, and hands their units to the code that `compare` uses.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from seatmeter.reports.compare.jackknife import Floats, UnitPair, Units
from seatmeter.reports.compare.verdict import choose_baseline, judge

# Dollars a token on claude-opus-4-8, with the one-hour cache.
READ, WRITE, OUTPUT = 0.5e-6, 10e-6, 25e-6
WEEKS_BEFORE = 4


class Steps(NamedTuple):
    """One seat's steps. Week 0 is the week after the change, and those before it are negative."""

    week: NDArray[np.int64]
    unit: NDArray[np.int64]
    cost_usd: Floats


def tasks(
    random: Generator,
    a_week: int = 25,
    spread: float = 0.45,
    context: float = 1,
    history: float = 1,
    heavy: bool = False,
    a_week_after: int | None = None,
    size: float = 1,
) -> Steps:
    """Each task has a fresh context, whose size and output vary together by `spread` on the log scale.

    After the change, `context` multiplies every prompt, and `history` only the part read from the cache.
    """
    counts = [a_week] * WEEKS_BEFORE + [a_week_after or a_week]
    week = np.repeat(np.arange(-WEEKS_BEFORE, 1), counts)
    scale = size * random.lognormal(0, spread, len(week))
    lengths = np.ceil(random.lognormal(np.log(20), 1.0 if heavy else 0.45, len(week))).astype(int)
    if heavy:
        scale *= 1 + random.pareto(2.5, len(week))
    task = np.repeat(np.arange(len(week)), lengths)
    position = np.arange(len(task)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    after = week[task] == 0
    read = np.where(position > 0, 31_000 + 2000 * position, 0) * np.where(after, context * history, 1)
    written = np.where(position > 0, 2000, 31_000) * np.where(after, context, 1)
    output = random.lognormal(np.log(250), 0.6, len(task))
    return Steps(week[task], task, scale[task] * (read * READ + written * WRITE + output * OUTPUT))


def growing(random: Generator, cycles_a_week: float = 6, fresh_after: bool = False) -> Steps:
    """One context that grows to a million tokens and compacts. The weeks cut its cycles anywhere."""
    steps_a_week, cycles = 1200, int(cycles_a_week * (WEEKS_BEFORE + 1) * 2) + 5
    lengths = np.ceil(steps_a_week / cycles_a_week * random.lognormal(0, 0.3, cycles)).astype(int)
    cycle = np.repeat(np.arange(cycles), lengths)
    growth = (900_000 / lengths)[cycle]
    position = np.arange(len(cycle)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    history = 50_000 + growth * position
    rebuilt = random.random(len(cycle)) < 0.005
    cost = history * np.where(rebuilt, WRITE, READ) + growth * WRITE + 300 * OUTPUT
    counts = np.round(steps_a_week * random.lognormal(0, 0.1, WEEKS_BEFORE + 1)).astype(int)
    week = np.repeat(np.arange(-WEEKS_BEFORE, 1), counts)
    kept = random.integers(lengths[0]) + np.arange(len(week))
    steps = Steps(week, cycle[kept], cost[kept])
    if not fresh_after:
        return steps
    fresh = tasks(random)
    parts = zip(steps, fresh, strict=True)
    return Steps(*(np.concatenate([old[week < 0], new[fresh.week == 0]]) for old, new in parts))


def team(random: Generator, shifted: bool = False) -> list[Steps]:
    """A coordinator that compacts, two builders of unlike cost, and three small seats."""
    return [
        growing(random, 3),
        tasks(random, 30, 0.65, size=3, a_week_after=10 if shifted else 30),
        tasks(random, 30, 0.65, a_week_after=50 if shifted else 30),
        *(tasks(random, count, 0.65) for count in (1, 2, 4)),
    ]


def _units(steps: Steps, first_week: int, end_week: int) -> Units:
    inside = (steps.week >= first_week) & (steps.week < end_week)
    _, unit = np.unique(steps.unit[inside], return_inverse=True)
    cost = np.bincount(unit, steps.cost_usd[inside]).astype(float)
    return Units(cost, np.bincount(unit).astype(float), np.ones(len(cost)), 7 * (end_week - first_week))


def _pair(steps: Steps) -> UnitPair:
    baselines = [_units(steps, -weeks, 0) for weeks in range(1, WEEKS_BEFORE + 1)]
    return UnitPair(baselines[choose_baseline(baselines)], _units(steps, 0, 1))


Scenario = Callable[[Generator], Steps | list[Steps]]

NO_CHANGE: dict[str, Scenario] = {
    "short tasks, 25 a week": tasks,
    "short tasks, 5 a week": partial(tasks, a_week=5),
    "short tasks, spread 0.65": partial(tasks, spread=0.65),
    "one growing context, 6 compactions a week": growing,
    "one growing context, 4 compactions a week": partial(growing, cycles_a_week=4),
    "one growing context, 20 compactions a week": partial(growing, cycles_a_week=20),
    "heavy tails, 25 tasks a week": partial(tasks, spread=0.65, heavy=True),
    "heavy tails, 100 tasks a week": partial(tasks, a_week=100, spread=0.65, heavy=True),
    "a team of six seats": team,
    "that team, work shifted to a cheaper seat": partial(team, shifted=True),
    "a dear seat of two contexts a week": lambda random: [tasks(random, 2, size=12), tasks(random, 30)],
    "eight seats of one context a week": lambda random: [tasks(random, 1) for _ in range(8)],
}
CHEAPER: dict[str, Scenario] = {
    "context halved, spread 0.45": partial(tasks, context=0.5),
    "context halved, spread 0.65": partial(tasks, context=0.5, spread=0.65),
    "context halved, spread 0.65, 50 tasks a week": partial(tasks, a_week=50, context=0.5, spread=0.65),
    "context halved, spread 0.9": partial(tasks, context=0.5, spread=0.9),
    "only the cache reads halved, spread 0.45": partial(tasks, history=0.5),
    "one growing context, then fresh ones": partial(growing, cycles_a_week=2, fresh_after=True),
}


def simulate(name: str, runs: int, seed: int = 1) -> Counter[str]:
    """How many runs ended in each verdict."""
    random = np.random.default_rng([seed, zlib.crc32(name.encode())])
    verdicts: Counter[str] = Counter()
    for _ in range(runs):
        made = (NO_CHANGE | CHEAPER)[name](random)
        verdicts[judge([_pair(seat) for seat in (made if isinstance(made, list) else [made])]).verdict] += 1
    return verdicts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    columns = ("cheaper", "dearer", "no_clear_change", "too_early")
    for title, scenarios in (("No real change", NO_CHANGE), ("A real saving", CHEAPER)):
        print(f"\n{title:46}", *(f"{column:>{len(column) + 1}}" for column in columns))
        for name in scenarios:
            verdicts = simulate(name, options.runs, options.seed)
            print(f"{name:46}", *(f"{verdicts[c] / options.runs:{len(c) + 1}.1%}" for c in columns))


if __name__ == "__main__":
    main()
