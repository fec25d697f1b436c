"""The change in cost per working step and its 95% interval: a jackknife on the log ratio, with Welch's t."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

FEWEST_UNITS = 5
_CONFIDENCE = 0.95


class Units(NamedTuple):
    """One seat in one period. The arrays hold a figure for each unit, and `days` is the period's length.

    `matches` has a row for each unit's like steps: the unit's number, then the five figures of verdict_units().
    """

    cost_usd: Floats
    working_steps: Floats
    working_wake_ups: Floats
    days: float = 7
    matches: Floats = np.zeros((0, 6))

    @property
    def working(self) -> int:
        return int(np.count_nonzero(self.working_steps))

    @property
    def steps_a_day(self) -> float:
        return float(self.working_steps.sum() / self.days) if self.working else 0


class UnitPair(NamedTuple):
    before: Units
    after: Units


class Estimate(NamedTuple):
    """Dollars a working step under one mix of seats. `low` and `high` bound the change."""

    before: float | None = None
    after: float | None = None
    change: float | None = None
    low: float | None = None
    high: float | None = None


class _Part(NamedTuple):
    """What a seat adds to a period's cost per working step, and what it adds with each unit left out."""

    usd: float
    left_out: Floats | None
    freedom: float = 1


def estimate(seats: Sequence[UnitPair]) -> Estimate:
    weights = mix(seats)
    if not any(weights):
        return Estimate(*(_pooled([seat[side] for seat in seats]) for side in (0, 1)))
    before, after = (_parts([seat[side] for seat in seats], weights) for side in (0, 1))
    levels = sum(part.usd for part in before), sum(part.usd for part in after)
    if not all(levels):
        return Estimate(*levels)
    ratio = levels[1] / levels[0]
    reach = _reach(list(zip(before, after, strict=True)), levels)
    if reach is None:
        return Estimate(*levels, ratio - 1)
    return Estimate(*levels, ratio - 1, ratio * math.exp(-reach) - 1, ratio * math.exp(reach) - 1)


def mix(seats: Sequence[UnitPair]) -> list[float]:
    """Each seat's weight: the harmonic mean of its two shares of the working steps.

    So a seat that worked little in either period weighs little, and one that did not work weighs nothing.
    """
    totals = [sum(seat[side].steps_a_day for seat in seats) for side in (0, 1)]
    means = [
        1 / (totals[0] / before.steps_a_day + totals[1] / after.steps_a_day) if before.working and after.working else 0
        for before, after in seats
    ]
    whole = sum(means) or 1
    return [mean / whole for mean in means]


def t_quantile(freedom: float) -> float:
    """The two-sided 95% point of Student's t, in whose angle atan(t / √ν) the density is cos^(ν − 1)."""
    freedom = min(freedom, 2000)
    edges = np.linspace(0, np.pi / 2, 4001)
    mass = np.cumsum(np.cos((edges[1:] + edges[:-1]) / 2) ** (freedom - 1))
    return math.sqrt(freedom) * math.tan(np.interp(_CONFIDENCE * mass[-1], mass, edges[1:]))


def _pooled(seats: Sequence[Units]) -> float | None:
    steps = sum(units.steps_a_day for units in seats)
    return float(sum(units.cost_usd.sum() / units.days for units in seats) / steps) if steps else None


def _parts(seats: Sequence[Units], weights: Sequence[float]) -> list[_Part]:
    team_steps_a_day = sum(units.steps_a_day for units in seats)
    return [
        _at_work(units, weight) if weight else _outside_the_mix(units, team_steps_a_day)
        for units, weight in zip(seats, weights, strict=True)
    ]


def _at_work(units: Units, weight: float) -> _Part:
    cost, steps = units.cost_usd.sum(), units.working_steps.sum()
    left_out = weight * (cost - units.cost_usd) / (steps - units.working_steps) if units.working > 1 else None
    return _Part(float(weight * cost / steps), left_out, freedom_of(units.working_steps))


def freedom_of(steps: Floats) -> float:
    """A few long units among many short ones are worth less than their number (Kish's effective size)."""
    return max(float(steps.sum() ** 2 / np.square(steps).sum()), min(int(np.count_nonzero(steps)), 3)) - 1


def _outside_the_mix(units: Units, team_steps_a_day: float) -> _Part:
    """A seat that only idled is a cost on everyone's steps. One that is new or gone counts for nothing."""
    if units.working or not units.cost_usd.any():
        return _Part(0, np.zeros(0))
    shares = units.cost_usd / units.days / team_steps_a_day
    count = len(shares)
    left_out = (shares.sum() - shares) * count / (count - 1) if count > 1 else None
    return _Part(float(shares.sum()), left_out, count - 1)


def _reach(seats: Sequence[tuple[_Part, _Part]], levels: tuple[float, float]) -> float | None:
    """Half the interval on the log scale, or None where one unit is all there is to go by."""
    variances: list[tuple[float, float]] = []
    lone: list[float] = []
    with np.errstate(all="ignore"):
        for seat in seats:
            if any(part.left_out is None for part in seat):
                # One unit shows no spread, so its whole seat is left out in its place.
                before, after = (np.log1p(-p.usd / level) for p, level in zip(seat, levels, strict=True))
                lone.append(float(after - before) ** 2)
                continue
            variances += _variances(seat, levels)
    variances.append((sum(lone), max(len(lone), FEWEST_UNITS) - 1))
    # Left alone, one seat with two units would give a whole team one degree of freedom, and t = 12.7.
    return welch_reach(variances, min(len(seats), FEWEST_UNITS - 1))


def welch_reach(variances: Sequence[tuple[float, float]], least_freedom: int = 1) -> float | None:
    """Half the interval of a sum, from its parts' variances and degrees of freedom."""
    variance = sum(share for share, _ in variances)
    if not math.isfinite(variance):
        return None
    if variance < 1e-18:
        return 0
    freedom = variance**2 / sum(share**2 / degrees for share, degrees in variances)
    return t_quantile(max(freedom, least_freedom)) * math.sqrt(variance)


def _variances(seat: Sequence[_Part], levels: Sequence[float]) -> Iterator[tuple[float, float]]:
    """What each of a seat's periods adds to the variance, and with how many degrees of freedom."""
    sides = [
        (float((len(logs) - 1) * logs.var()), len(logs), part.freedom)
        for part, level in zip(seat, levels, strict=True)
        if part.left_out is not None and len(logs := np.log(level - part.usd + part.left_out))
    ]
    widest = max((variance * count for variance, count, _ in sides), default=0)
    for variance, count, freedom in sides:
        # Two or three units can agree by luck, so they spread at least as widely as the other period's.
        yield max(variance, widest / count) if count < FEWEST_UNITS else variance, freedom
