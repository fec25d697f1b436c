"""Plays the rest of a window many times over, with days that this account has really had."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from itertools import groupby

import numpy as np

from seatmeter.reports.allowance.estimate.spend import DAY, HOUR, Floats

# An odd number, so that there is a middle one.
REPLAYS = 201
# Each day is picked this often for every time that the next later one is picked.
_WEIGHT_OF_THE_DAY_BEFORE = 0.8
_QUARTER = HOUR / 4
# Where in the list of earlier days each replay picks, for each coming day. The places are spread evenly, and the
# sines shuffle them in one fixed way, so the same history always gives the same forecast.
_PICKS = (np.sin(np.arange(16.0 * REPLAYS) ** 2).reshape(16, REPLAYS).argsort() + 0.5) / REPLAYS


@dataclass(frozen=True)
class UseHistory:
    """What was used before each of `times`, which are Unix seconds from the first use up to now."""

    times: Floats
    used: Floats
    # The stretches in which the team stood at the limit. They say nothing of how much it likes to work.
    stopped: Sequence[tuple[float, float]] = ()

    @property
    def days(self) -> float:
        return float(self.times[-1] - self.times[0]) / DAY

    def before(self, times: Floats) -> Floats:
        return np.interp(times, self.times, self.used)

    def days_with_work(self, zone: tzinfo) -> Floats:
        """What each whole calendar day with work used. Until there is one, the day so far stands in."""
        first = datetime.fromtimestamp(self.times[0], zone).replace(hour=0, minute=0, second=0, microsecond=0)
        midnights = np.array([(first + timedelta(day)).timestamp() for day in range(1, int(self.days) + 2)])
        days = np.diff(self.before(midnights[midnights <= self.times[-1]]))
        return days[days > 1e-9] if (days > 1e-9).any() else np.array([np.ptp(self.used) / max(self.days, 1)])

    def without_a_first_burst(self) -> "UseHistory":
        """Until two days show whether a burst comes back, the two dearest hours count as twice the third."""
        edges = self.times[-1] - HOUR * np.arange(np.ceil(24 * self.days), -1, -1)
        if self.days >= 2 or len(edges) <= 3:
            return self
        hours = np.diff(self.before(edges))
        return UseHistory(edges, np.append(0, np.minimum(hours, 2 * np.sort(hours)[-3]).cumsum()))


def replay_days(history: UseHistory, end: float, zone: tzinfo) -> tuple[Floats, Floats]:
    """The quarter hours from now to `end`, and for each replay what it has used by each of them.

    The replays repeat the latest days, and so follow a change of pace. They would miss a dear day that comes once a
    week. So where the same weekdays of every earlier week used more, those are repeated instead.
    """
    times = np.append(np.arange(history.times[-1], end, _QUARTER), end)
    history = history.without_a_first_burst()
    sets = np.zeros((2, REPLAYS, len(times)))
    for first, last, day_number, weekday in _pieces(times, zone):
        days_back = _days_back(history, times[first], times[last])
        if not len(days_back):
            # This time of day has not been seen yet. It may be night, or as busy as the hours so far.
            pace = _PICKS[0, :, None] * np.ptp(history.used) / (history.days * DAY)
            sets[:, :, first + 1 : last + 1] = pace * np.diff(times[first : last + 1])
            continue
        used = np.diff(history.before(times[first : last + 1] - DAY * days_back[:, None]))
        weekend_alike = ((weekday - days_back) % 7 > 4) == (weekday > 4)
        alike = np.flatnonzero(weekend_alike) if weekend_alike.any() else np.arange(len(days_back))
        same_weekday = np.flatnonzero(days_back % 7 == 0)
        for replays, choices in zip(sets, (alike, same_weekday if len(same_weekday) > 1 else alike), strict=True):
            weights = np.cumsum(_WEIGHT_OF_THE_DAY_BEFORE ** np.arange(len(choices)))
            picked = choices[np.searchsorted(weights / weights[-1], _PICKS[day_number % len(_PICKS)])]
            replays[:, first + 1 : last + 1] = used[picked]
    latest_days, same_weekdays = sets.cumsum(axis=2)
    every_week_used_more = same_weekdays[:, -1].min() > np.median(latest_days[:, -1])
    return times, same_weekdays if every_week_used_more else latest_days


def _pieces(times: Floats, zone: tzinfo) -> list[tuple[int, int, int, int]]:
    """Cuts the time ahead at each midnight and at today's time of day, so that today's hours can be repeated too.

    A piece is the index of its first and last time, its day's number from today, and its weekday.
    """
    days = [datetime.fromtimestamp(seconds, zone).date() for seconds in times[:-1]]
    pieces = []
    for (day, _), indexes in groupby(range(len(days)), lambda index: (days[index], index * _QUARTER // DAY)):
        inside = list(indexes)
        pieces.append((inside[0], inside[-1] + 1, (day - days[0]).days, day.weekday()))
    return pieces


def _days_back(history: UseHistory, start: float, end: float) -> Floats:
    """How many days back each usable copy of this stretch lies, the latest first."""
    back = np.arange(np.ceil((end - history.times[-1] - 1) / DAY), (start - history.times[0] + HOUR) // DAY + 1)
    for since, until in history.stopped:
        back = back[(end - DAY * back <= since) | (start - DAY * back >= until)]
    return back
