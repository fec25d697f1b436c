"""Which stretches of time are set against each other."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from seatmeter.errors import Misuse
from seatmeter.reports.periods import Period, shift

_LONGEST_BASELINE_WEEKS = 4


@dataclass(frozen=True)
class Windows:
    """`moment` is None for ranges that the user chose. `running` means that the time after is cut short.

    `days_since` is how long ago the time after ended.
    """

    before: Period
    after: Period
    moment: datetime | None = None
    running: bool = False
    days_since: float = 0

    def longer_baselines(self, zone: tzinfo) -> list[Period]:
        """Whole weeks up to the moment, the shortest first."""
        if self.moment is None:
            return []
        weeks = range(1, _LONGEST_BASELINE_WEEKS + 1)
        periods = [Period(shift(self.moment, -7 * count, zone), self.moment) for count in weeks]
        return [period for period in periods if period.start <= self.before.start and period != self.before]


def around(moment: datetime, days: int, now: datetime, zone: tzinfo) -> Windows:
    end = shift(moment, days, zone)
    if end <= now:
        before = Period(shift(moment, -days, zone), moment)
        return Windows(before, Period(moment, end), moment, days_since=days_in(Period(end, now)))
    after = Period(moment, max(moment, now))
    # Work follows the weekday and the hour, so a part of a week is set against the same part of another.
    return Windows(after.shifted(-7 * math.ceil(days / 7), zone), after, moment, running=True)


def of_ranges(before: Period, after: Period, now: datetime) -> Windows:
    if after.start < before.end:
        raise Misuse("--after: it must not start until --before has ended.")
    so_far = Period(after.start, max(after.start, min(after.end, now)))
    return Windows(before, so_far, days_since=math.inf if after.end < now else 0)


def days_in(period: Period) -> float:
    return (period.end - period.start) / timedelta(1)
