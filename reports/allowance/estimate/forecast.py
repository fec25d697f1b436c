"""When the allowance runs out, and whether that is worth a warning. benchmarks/methods.md has the method."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from statistics import NormalDist

import numpy as np

from seatmeter.reports.allowance.estimate.fit import CONFIDENCE
from seatmeter.reports.allowance.estimate.ledger import Ledger
from seatmeter.reports.allowance.estimate.replay import REPLAYS, UseHistory, replay_days
from seatmeter.reports.allowance.estimate.spend import DAY, HOUR, Floats, moment_at

# A warning needs this chance of running out, and this much of the allowance used. benchmarks/forecast.py has the curve.
WARNING_CHANCE = 0.5
WARNING_PERCENT = 20
# Passing this is told whatever the forecast says.
NEARLY_USED_PERCENT = 80
# Above this chance of running out, nobody is told that the allowance is likely to last.
_SAFE_CHANCE = 0.25
_LEAST_HISTORY = 3 * HOUR
# Dear days come in runs, and a coming week can be unlike any that was seen. So each replay is scaled up or down,
# and by more where the team's days are uneven. These bound the standard deviation of that factor's logarithm.
_LEAST_SPREAD, _MOST_SPREAD = 0.2, 0.7
_DEVIATIONS = np.array([NormalDist().inv_cdf((index + 0.5) / REPLAYS) for index in range(REPLAYS)])


@dataclass(frozen=True)
class Forecast:
    """A time is None if the allowance lasts. `path` is Unix seconds and the slow, likely and fast meter."""

    runs_out_at: datetime | None
    earliest: datetime | None
    latest: datetime | None
    # The share of the replays that run out.
    chance: float
    percent_at_reset: float
    points_per_day: float
    ordinary_day_points: float
    # Whether a whole week of earlier days is known.
    follows_rhythm: bool
    likely_to_last: bool
    # Whether this calls for a warning.
    clearly_short: bool
    path: Floats

    def as_json(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "path"}


def forecast(ledger: Ledger, earlier: Sequence[Ledger], now: datetime, zone: tzinfo) -> Forecast | None:
    window, used = ledger.window, ledger.used
    if used is None or not window.start <= now < window.end or ledger.ran_out_at():
        return None
    history = _history(ledger, earlier, now)
    if history.days * DAY < _LEAST_HISTORY:
        return None
    times, ahead = replay_days(history, window.end.timestamp(), zone)
    # What a point buys is uncertain, and so is the part of the meter that was estimated since its last reading.
    fit_spread = ledger.fit.spread if ledger.fit else 0
    estimated = max(used - (window.readings[-1].percent if window.readings else 0), 0)
    meter_now = np.minimum(used + estimated * np.expm1(fit_spread * _DEVIATIONS), 100)
    days = history.days_with_work(zone)
    spread = math.hypot(fit_spread, np.clip(0.8 * days.std() / days.mean(), _LEAST_SPREAD, _MOST_SPREAD))
    meters = meter_now[:, None] + ahead * np.exp(spread * _DEVIATIONS)[:, None]
    tail = round((1 - CONFIDENCE) / 2 * REPLAYS)
    slow, likely, fast = np.sort(meters, axis=0)[[tail, REPLAYS // 2, -1 - tail]]
    chance, ordinary_day = float(np.mean(meters[:, -1] > 100)), float(np.median(days))
    return Forecast(
        runs_out_at=_reaches_the_limit(times, likely),
        earliest=_reaches_the_limit(times, fast),
        latest=_reaches_the_limit(times, slow),
        chance=chance,
        percent_at_reset=min(float(likely[-1]), 100),
        points_per_day=float(likely[-1] - used) * DAY / float(times[-1] - times[0]),
        ordinary_day_points=ordinary_day,
        follows_rhythm=history.days >= 7,
        likely_to_last=chance <= _SAFE_CHANCE and used + ordinary_day < 100 and history.days > 0.95,
        clearly_short=chance >= WARNING_CHANCE and used >= WARNING_PERCENT,
        path=np.array([times, slow, likely, fast]),
    )


def _history(ledger: Ledger, earlier: Sequence[Ledger], now: datetime) -> UseHistory:
    """In points: every dollar at what a point buys now, and the use that no transcript explains."""
    spend, ledgers = ledger.spend, [*earlier, ledger]
    times = spend.times[(spend.times >= ledgers[0].window.start.timestamp()) & (spend.times < now.timestamp())]
    times = np.append(times, now.timestamp())
    points = spend.before(times) / ledger.fit.usd_per_point if ledger.fit else np.zeros(len(times))
    for span in (span for each in ledgers for span in each.spans if span.unexplained):
        points += np.interp(times, [span.start.timestamp(), span.end.timestamp()], [0, span.unexplained])
    stopped = []
    for each in earlier:
        if ran_out_at := each.ran_out_at():
            stretch = ran_out_at.timestamp(), each.window.end.timestamp()
            # A team can work on past a budget, or on paid credits.
            if np.ptp(spend.before(np.array([min(stretch[0] + HOUR, stretch[1]), stretch[1]]))) == 0:
                stopped.append(stretch)
    unused = int(np.count_nonzero(points <= points[0]))
    return UseHistory(times[unused - 1 :], points[unused - 1 :], stopped)


def _reaches_the_limit(times: Floats, meter: Floats) -> datetime | None:
    if meter[-1] <= 100:
        return None
    over = int(np.argmax(meter > 100))
    around = slice(max(over - 1, 0), over + 1)
    return moment_at(round(np.interp(100, meter[around], times[around]) / 60) * 60)
