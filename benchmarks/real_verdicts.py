"""The verdict on one seat's real weeks: `python -m benchmarks.real_verdicts FOLDER...`, each folder a person's.

Each seat's week of ten units or more is cut in two at random. With a planted saving, the second half comes from a copy
of the steps that was made 20% cheaper.
"""

import math
import sys
from datetime import timedelta
from pathlib import Path

import numpy as np

from benchmarks.real_weeks import loaded
from seatmeter.reports.compare.jackknife import UnitPair, Units
from seatmeter.reports.compare.units import read_units
from seatmeter.reports.compare.verdict import judge
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.periods import Period

CUTS = 200
_HISTORY = "greatest({0} - boot_or_median(c.likely_boot_tokens), 0) * %(cut)s"
_SHORTER = f"""update step set prompt_tokens = prompt_tokens - {_HISTORY.format("prompt_tokens")},
    cache_read_tokens = cache_read_tokens - {_HISTORY.format("cache_read_tokens")},
    cache_write_tokens = cache_write_tokens - {{0}}, cache_write_1h_tokens = greatest(cache_write_1h_tokens - {{0}}, 0)
    from context as c where c.context_key = step.context_key and position > 1"""
_RATES = ("cache_read_rate", "cache_write_5m_rate", "cache_write_1h_rate", "output_rate")
PLANTS = {
    "nothing": "select %(cut)s",
    "every step cheaper": "update price set " + ", ".join(f"{rate} = {rate} * (1 - %(cut)s)" for rate in _RATES),
    "each step takes in less": _SHORTER.format("cache_write_tokens * %(cut)s"),
    "only shorter contexts": _SHORTER.format("rebuilt_tokens * %(cut)s"),
}


def seat_weeks(installation, plant, cut):
    db = installation.db
    with db.transaction(force_rollback=True):
        db.execute(plant, {"cut": cut})
        found = {}
        for (start,) in db.execute("select distinct date_trunc('week', at) from step order by 1").fetchall():
            windows = Windows(Period(start, start), Period(start, start + timedelta(7)))
            for seat in read_units(db, windows, installation.zone):
                if seat.after.units.working >= 10:
                    found[start, seat.seat] = seat.after.units
        return found


def part(units, chosen):
    matches = units.matches[np.isin(units.matches[:, 0], chosen)]
    matches[:, 0] = np.searchsorted(chosen, matches[:, 0])
    return Units(*(figures[chosen] for figures in units[:3]), matches=matches)


def cost(weeks):
    return sum(units.cost_usd.sum() for units in weeks.values())


def reach(estimate):
    return math.inf if estimate.high is None else math.log((1 + estimate.high) / (1 + estimate.change))


def main():
    with loaded(list(map(Path, sys.argv[1:]))) as installation:
        real = seat_weeks(installation, PLANTS["nothing"], 0)
        print(f"{len(real)} seat-weeks, {CUTS} cuts of each. Verdicts, and the median half-width on the log scale.")
        print(f"{'Planted':24}  all steps  with matching  wrong way  all steps  matched")
        for name, plant in PLANTS.items():
            saved_by_half = 1 - cost(seat_weeks(installation, plant, 0.5)) / cost(real)
            planted = seat_weeks(installation, plant, 0.5 * 0.2 / saved_by_half) if name != "nothing" else real
            random, runs = np.random.default_rng(1), []
            for week, units in real.items():
                for _ in range(CUTS):
                    first, second = map(np.sort, np.array_split(random.permutation(len(units.cost_usd)), 2))
                    runs.append(judge([UnitPair(part(units, first), part(planted[week], second))]))
            sought = ("cheaper", "dearer") if name == "nothing" else ("cheaper",)
            plain = np.mean([run.verdict in sought and not run.is_matched for run in runs])
            found = np.mean([run.verdict in sought for run in runs])
            wrong = np.mean([run.verdict in {"dearer"} - set(sought) for run in runs])
            widths = np.median(
                [(reach(run.cost_per_working_step), reach(run.cost_per_matched_step)) for run in runs], 0
            )
            print(f"{name:24}  {plain:9.1%}  {found:13.1%}  {wrong:9.1%}  {widths[0]:9.3f}  {widths[1]:7.3f}")


if __name__ == "__main__":
    main()
