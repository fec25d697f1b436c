"""One seat's change in cost between steps that are alike. Most of the spread between its tasks then drops out."""

import math

import numpy as np
from numpy.typing import NDArray

from seatmeter.reports.compare.jackknife import FEWEST_UNITS, Estimate, Floats, Units, freedom_of, welch_reach

# The columns of Units.matches.
_UNIT, _CLASS, _RATE, _HOUR_CACHE, _USD, _STEPS = range(6)
# The share of the steps that the two periods must have in common.
_LEAST_OVERLAP = 0.5


def matched_estimate(before: Units, after: Units) -> Estimate:
    """Steps are also matched by their rates, unless the seat has moved to other ones. Then that move is the change."""
    for keys in ([_CLASS, _RATE, _HOUR_CACHE], [_CLASS]):
        _, group = np.unique(np.concatenate([before.matches, after.matches])[:, keys], axis=0, return_inverse=True)
        groups, size = np.split(group.ravel(), [len(before.matches)]), group.max(initial=0) + 1
        old, new = (_table(side, own, size) for side, own in zip((before, after), groups, strict=True))
        shares = [steps.sum(axis=0) / max(steps.sum(), 1) for _, steps in (old, new)]
        if np.minimum(*shares).sum() >= _LEAST_OVERLAP:
            return _jackknife(old, new)
    return Estimate()


def _table(units: Units, group: NDArray[np.intp], size: int) -> Floats:
    """Dollars and then steps, each by unit and group."""
    table = np.zeros((2, len(units.cost_usd), size))
    cells = units.matches[:, _UNIT].astype(int) * size + group
    for sums, column in zip(table, (_USD, _STEPS), strict=True):
        sums += np.bincount(cells, units.matches[:, column], sums.size).reshape(sums.shape)
    return table


def _jackknife(old: Floats, new: Floats) -> Estimate:
    shared = (old[1].sum(axis=0) > 0) & (new[1].sum(axis=0) > 0)
    old, new = (side[:, side[1][:, shared].any(axis=1)][:, :, shared] for side in (old, new))
    all_old, all_new = old.sum(axis=1, keepdims=True), new.sum(axis=1, keepdims=True)
    with np.errstate(all="ignore"):
        before, after = (float(level[0]) for level in _levels(all_old, all_new))
        logs = [
            np.diff(np.log(_levels(*rest)), axis=0) for rest in ((all_old - old, all_new), (all_old, all_new - new))
        ]
        variances = [
            ((left_out.size - 1) * float(left_out.var()), freedom_of(side[1].sum(axis=1)))
            for left_out, side in zip(logs, (old, new), strict=True)
        ]
    reach = welch_reach(variances) if min(old.shape[1], new.shape[1]) >= FEWEST_UNITS else None
    if reach is None or not before or not after:
        return Estimate()
    ratio = after / before
    return Estimate(before, after, ratio - 1, ratio * math.exp(-reach) - 1, ratio * math.exp(reach) - 1)


def _levels(old: Floats, new: Floats) -> list[Floats]:
    """A step's cost in each period, under one mix of groups. A group weighs as the harmonic mean of its steps."""
    weights = np.nan_to_num(old[1] * new[1] / (old[1] + new[1]))
    return [(weights * usd / np.maximum(steps, 1)).sum(axis=-1) / weights.sum(axis=-1) for usd, steps in (old, new)]
