"""What a point of the meter buys in dollars, and how sure that is. benchmarks/methods.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seatmeter.reports.allowance.estimate.spend import Floats

CONFIDENCE = 0.9
Z = 1.645

_ROUNDING_VARIANCE = 1 / 12
# How far the meter may stray from cost over one point, since tokens do not count at their list prices,
# and the belief in each before any reading.
_SCATTERS = np.array([0, 0.05, 0.1, 0.2, 0.4])
_SCATTER_BELIEF = np.array([0.5, 0.2, 0.15, 0.1, 0.05])
# How far a point's worth may move from one window to the next.
_DRIFT = 0.12
# Outside use can only add points, so too great a rise is less of a surprise than too small a one.
_SURPRISE_ABOVE, _SURPRISE_BELOW = 4.5, 7.0


@dataclass(frozen=True)
class Fit:
    """`spread` is the standard deviation of the logarithm of `usd_per_point`."""

    usd_per_point: float
    spread: float

    @property
    def low(self) -> float:
        return self.usd_per_point * math.exp(-Z * self.spread)

    @property
    def high(self) -> float:
        return self.usd_per_point * math.exp(Z * self.spread)

    def drifted(self) -> "Fit":
        return Fit(self.usd_per_point, math.hypot(self.spread, _DRIFT))

    def differs_from(self, other: "Fit") -> bool:
        """By more than chance, and by enough to matter."""
        apart = abs(math.log(self.usd_per_point / other.usd_per_point))
        return apart > max(2.6 * math.hypot(self.spread, other.spread), 0.1)

    def as_json(self) -> dict[str, float]:
        return {"usd_per_point": self.usd_per_point, "low": self.low, "high": self.high}


def pooled(fits: Sequence[Fit]) -> Fit:
    weights = np.array([fit.spread**-2 for fit in fits])
    mean = np.average(np.log([fit.usd_per_point for fit in fits]), weights=weights)
    return Fit(math.exp(mean), float(weights.sum() ** -0.5))


def best_of(own: Fit | None, earlier: Fit | None) -> Fit | None:
    """Earlier readings count for as long as the new ones are too few to contradict them."""
    if own is None or earlier is None:
        return own or (earlier and earlier.drifted())
    return own if own.differs_from(earlier.drifted()) else pooled([own, earlier.drifted()])


def fit_rises(usd: Floats, points: Floats, earlier: Fit | None = None) -> tuple[Fit | None, NDArray[np.bool_]]:
    """Fits the cost and the meter's rise between successive readings. Also says which rises cost explains."""
    telling = (usd > 0) & (points > 0)
    if not telling.any():
        return None, (usd > 0) & (points <= 0)
    rates = np.append(points[telling] / usd[telling], points[usd > 0].sum() / usd.sum())
    doubt = np.zeros(len(rates))
    if earlier:
        # One rise at several times the usual rate is outside use; a second one like it is a new rate.
        rates = np.append(rates, 1 / earlier.usd_per_point)
        doubt = 6.0 * (np.abs(np.log(rates * earlier.usd_per_point)) > math.log(3))
    surprise, limit = _surprise(rates[:, None] * usd, points)
    rate = rates[np.argmin(np.minimum(surprise, limit)[:, usd > 0].sum(axis=1) + doubt)]
    for _ in range(2):
        surprise, limit = _surprise(rate * usd, points)
        explained = (surprise < limit) & (usd > 0)
        fit = _least_squares(usd, points, explained)
        if fit is None:
            break
        rate = 1 / fit.usd_per_point
    return fit, explained


def _surprise(expected: Floats, points: Floats) -> tuple[Floats, Floats]:
    """How unlikely each rise is, and the limit past which cost does not explain it."""
    variance = 2 * _ROUNDING_VARIANCE + 0.04 * expected + (0.06 * expected) ** 2
    limit = np.where(points > expected, _SURPRISE_ABOVE, _SURPRISE_BELOW)
    return (points - expected) ** 2 / variance / 2, limit


def _least_squares(usd: Floats, points: Floats, used: NDArray[np.bool_]) -> Fit | None:
    """Generalised least squares, averaged over the scatters by how well each explains the readings."""
    x, y = usd[used], points[used]
    if y.sum() < 1:
        return None
    # Neighbouring rises share a reading, and so its rounding error.
    differences = np.diff(np.eye(len(usd) + 1), axis=0)[used]
    rounding = _ROUNDING_VARIANCE * differences @ differences.T
    covariances = rounding + _SCATTERS[:, None, None] ** 2 * np.diag(x * y.sum() / x.sum())
    solved = np.linalg.solve(covariances, np.column_stack([x, y])[None])
    xx, xy, yy = solved[..., 0] @ x, solved[..., 1] @ x, solved[..., 1] @ y
    rates = xy / xx
    evidence = -(np.linalg.slogdet(covariances)[1] + np.log(xx) + yy - rates * xy) / 2
    weights = _SCATTER_BELIEF * np.exp(evidence - evidence.max())
    rate = float(np.average(rates, weights=weights))
    if rate <= 0:
        return None
    variance = np.average(1 / xx + (rates - rate) ** 2, weights=weights)
    return Fit(1 / rate, min(math.sqrt(variance) / rate, 1.5))
