"""When the allowance runs out, from the recent pace and the team's weekly rhythm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

import numpy as np

from seatmeter.reports.allowance.fit import Z
from seatmeter.reports.allowance.ledger import Ledger
from seatmeter.reports.allowance.spend import DAY, HOUR, Floats, moment_at

_SOONEST = timedelta(hours=3)
_CLEARLY = timedelta(hours=6)
_WEIGHT_OF_THE_DAY_BEFORE = 0.6
# How much one day's use differs from the next, until the team's own days say otherwise.
_USUAL_DAILY_SPREAD = 0.25


@dataclass(frozen=True)
class Rhythm:
    """`shape` has a weight for each weekday and hour, 1 on average."""

    shape: Floats
    usd_per_hour: float
    zone: tzinfo

    def over(self, edges: Floats) -> Floats:
        """How many average hours each stretch between two edges is worth."""
        return self.shape[_slots(edges, self.zone)] * np.diff(edges) / HOUR


@dataclass(frozen=True)
class Forecast:
    """A time is None if the allowance lasts. `path` is Unix seconds and the slow, likely and fast meter."""

    runs_out_at: datetime | None
    earliest: datetime | None
    latest: datetime | None
    percent_at_reset: float
    points_per_day: float
    follows_rhythm: bool
    clearly_short: bool
    path: Floats

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "path"}


def find_rhythm(earlier: Sequence[Ledger], zone: tzinfo) -> Rhythm | None:
    """Known after two weeks of use. Hours at the limit say nothing of when the team likes to work."""
    usd, hours = np.zeros((7, 24)), np.zeros((7, 24))
    for ledger in earlier:
        edges = _hours(ledger.window.start, ledger.ran_out_at() or ledger.window.end)
        spent = ledger.spend.before(edges)
        begun = ledger.spend.before(edges[1:] + DAY) > 0
        np.add.at(usd, _slots(edges, zone), np.diff(spent))
        np.add.at(hours, _slots(edges, zone), begun * np.diff(edges) / HOUR)
    if hours.sum() < 13 * 24 or not usd.any():
        return None
    seen = hours > 0
    mean = np.divide(usd, hours, out=np.zeros_like(usd), where=seen)
    by_hour = mean.sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    usual = (seen * by_hour).sum(axis=1)
    by_day = np.divide(mean.sum(axis=1), usual, out=np.ones(7), where=usual > 0)
    shape = np.outer(by_day, by_hour)
    # No hour is ruled out, or work at a new hour would count as an endless pace.
    return Rhythm(0.97 * shape / shape.mean() + 0.03, float(shape.mean()), zone)


def forecast(ledger: Ledger, now: datetime, rhythm: Rhythm | None) -> Forecast | None:
    window, used = ledger.window, ledger.used
    if used is None or not window.start + _SOONEST <= now < window.end or ledger.ran_out_at():
        return None
    past, ahead = _hours(window.start, now), _hours(now, window.end)
    points = np.diff(ledger.risen(past))
    worth, worth_ahead = (rhythm.over(edges) if rhythm else np.diff(edges) / HOUR for edges in (past, ahead))
    days_ago = (past[-1] - (past[1:] + past[:-1]) / 2) // DAY
    weights = _WEIGHT_OF_THE_DAY_BEFORE**days_ago
    if not rhythm:
        # Part of a day would weigh its working hours, or its night, too much.
        weights[days_ago >= max((past[-1] - past[0]) // DAY, 1)] = 0
    # A burst is no pace, so the two dearest hours count for no more than twice the third.
    steady = np.minimum(points, 2 * np.sort(points[weights > 0])[-3])
    hours = float(weights @ worth)
    # Until half a usual day has passed, earlier windows stand in for the rest of it.
    filled = max(12 - hours, 0) if rhythm and ledger.fit else 0
    usual = filled * rhythm.usd_per_hour / ledger.fit.usd_per_point if rhythm and ledger.fit else 0
    pace, burst_pace = ((float(weights @ series) + usual) / (hours + filled) for series in (steady, points))
    # Without a rhythm, the rest of a first day may be a night.
    slow_pace = pace if rhythm else pace * min(hours / 24, 1)

    days = np.bincount(days_ago.astype(int), worth) / 24
    by_day = np.bincount(days_ago.astype(int), steady)
    mean = by_day.sum() / days.sum()
    strayed = float(((by_day / mean - days) ** 2).sum()) if mean else 0
    daily_variance = (strayed + 2 * _USUAL_DAILY_SPREAD**2) / (max(days.sum() - 1, 0) + 2)
    days_ahead = min(worth_ahead.sum(), (100 - used) / pace if pace else math.inf) / 24
    fit_spread = ledger.fit.spread if ledger.fit else 0.5 / max(used, 1)
    variance = daily_variance * (24 / max(hours, 24) + 1 / max(days_ahead, 1)) + fit_spread**2
    factor = math.exp(Z * math.sqrt(variance))

    # The meter itself is an estimate for whatever was spent since the last reading.
    doubt = Z * fit_spread * max(used - (window.readings[-1].percent if window.readings else 0), 0)
    elapsed = np.append(0, worth_ahead.cumsum())
    slow = max(used - doubt, 0) + slow_pace / factor * elapsed
    likely = used + pace * elapsed
    # Without a rhythm, the quiet days may have been a weekend, and all that follow as busy as the busiest.
    busiest = 0 if rhythm else by_day.max() / 24 * (1 + _USUAL_DAILY_SPREAD)
    fast = used + doubt + max(burst_pace * factor, busiest) * elapsed
    latest = _reaches_the_limit(ahead, slow)
    return Forecast(
        runs_out_at=_reaches_the_limit(ahead, likely),
        earliest=_reaches_the_limit(ahead, fast),
        latest=latest,
        percent_at_reset=min(float(likely[-1]), 100),
        points_per_day=pace * float(worth_ahead.sum()) / ((ahead[-1] - ahead[0]) / DAY),
        follows_rhythm=rhythm is not None,
        clearly_short=is_clearly_short(ledger, now, latest),
        path=np.array([ahead, slow, likely, fast]),
    )


def is_clearly_short(ledger: Ledger, now: datetime, latest: datetime | None) -> bool:
    """Whether a window is old enough to judge, and ends well before its reset even at the latest."""
    window = ledger.window
    return bool(latest and now >= window.start + _CLEARLY and max(latest, now) <= window.end - _CLEARLY)


def _hours(start: datetime, end: datetime) -> Floats:
    return np.append(np.arange(start.timestamp(), end.timestamp(), HOUR), end.timestamp())


def _slots(edges: Floats, zone: tzinfo) -> tuple[list[int], list[int]]:
    middles = [datetime.fromtimestamp(seconds, zone) for seconds in (edges[1:] + edges[:-1]) / 2]
    return [local.weekday() for local in middles], [local.hour for local in middles]


def _reaches_the_limit(times: Floats, meter: Floats) -> datetime | None:
    return moment_at(round(np.interp(100, meter, times) / 60) * 60) if meter[-1] > 100 else None
