"""Where an account's windows begin and end."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from itertools import pairwise
from statistics import mode

from seatmeter.reports.allowance.estimate.readings import LAG_POINTS, WEEK, MeterReading, new_readings
from seatmeter.reports.allowance.estimate.spend import Spend
from seatmeter.reports.periods import shift

# Reset times jitter, and one that was read from a message can be a few time zones off.
_SAME_RESET = timedelta(hours=12)


@dataclass(frozen=True)
class Window:
    """`exact_start` says that the meter is known to have stood at zero at `start`."""

    start: datetime
    end: datetime
    readings: list[MeterReading] = field(default_factory=list)
    exact_start: bool = True
    began_early: bool = False
    # The reset that was expected, if the window was cut short before it.
    due: datetime | None = None


def carries_reset(reading: MeterReading) -> bool:
    return reading.resets_at is not None and reading.at < reading.resets_at < reading.at + reading.length + _SAME_RESET


def lay_out(
    readings: Sequence[MeterReading],
    reset: tuple[int, time] | None,
    since: datetime,
    until: datetime,
    zone: tzinfo,
    length: timedelta = WEEK,
) -> list[Window]:
    """The windows that cover `since` to `until`. A reset that a reading carried wins over the settings'."""

    def step(moment: datetime, windows: int) -> datetime:
        local = moment.astimezone(zone)
        on_the_wall_clock = length == WEEK and (local.weekday(), local.time()) == reset
        return shift(moment, 7 * windows, zone) if on_the_wall_clock else moment + windows * length

    groups = _by_reset(readings)
    if groups:
        edges = [step(groups[0][0], -1), groups[0][0]]
    elif reset:
        day = since.astimezone(zone).date()
        edges = [datetime.combine(day + timedelta(reset[0] - day.weekday()), reset[1], zone).astimezone(UTC)]
    else:
        return []
    early = set()
    current_until = {}
    for (old_end, old), (end, group) in pairwise(groups):
        start = step(end, -1)
        current_until[old_end] = group[0].at
        if start > old_end - _SAME_RESET:
            while step(edges[-1], 1) < start + _SAME_RESET:
                edges.append(step(edges[-1], 1))
            if start > edges[-1] + _SAME_RESET:
                edges.append(start)
        elif start >= max((r for r in old if r.at <= group[0].at), key=lambda r: r.percent).at:
            edges[-1] = current_until[old_end] = start
            early.add(start)
        else:
            # The reset moved while the window ran. If the meter fell too, `split_at_early_resets` sees it.
            edges.pop()
        edges.append(end)
    edges = sorted(set(edges))
    while edges[0] > since:
        edges.insert(0, step(edges[0], -1))
    while edges[-1] <= until:
        edges.append(step(edges[-1], 1))

    live = {r for end, group in groups for r in group if r.at < min(end, current_until.get(end, end))}
    current = [reading for reading in readings if reading.resets_at is None or reading in live]
    return [
        Window(start, end, new_readings([r for r in current if start <= r.at < end]), began_early=start in early)
        for start, end in pairwise(edges)
        if end > since and start <= until
    ]


def _by_reset(readings: Sequence[MeterReading]) -> list[tuple[datetime, list[MeterReading]]]:
    """Each reset that was in force, in order, with the readings that carried it."""
    by_first_said: dict[datetime, list[MeterReading]] = {}
    for reading in filter(carries_reset, readings):
        said = reading.resets_at or reading.at
        same = next((other for other in by_first_said if abs(other - said) < _SAME_RESET), said)
        by_first_said.setdefault(same, []).append(reading)
    groups = list(by_first_said.values())
    return [
        (mode(_to_the_minute(r.resets_at) for r in group if r.resets_at), group)
        for group in groups
        if not any(_outlasts(other, group) for other in groups)
    ]


def _outlasts(group: list[MeterReading], other: list[MeterReading]) -> bool:
    """A meter that went on rising was never reset, so the other was a passing login's, or a stray zero."""
    after = {r.percent for r in group if r.at > other[-1].at}
    before = [r.percent for r in group if r.at < other[0].at]
    if before and after and not any(r.percent for r in other):
        return True
    return bool(before) and sum(percent > max(before) for percent in after) > 1


def _to_the_minute(moment: datetime) -> datetime:
    return (moment + timedelta(seconds=30)).replace(second=0, microsecond=0)


def split_at_early_resets(window: Window, spend: Spend) -> list[Window]:
    """Cuts where the meter fell so far that the cost since the reading before explains all that it shows."""
    for index, (before, after) in enumerate(pairwise(window.readings), 1):
        if after.percent >= before.percent - LAG_POINTS:
            continue
        usd_per_point = spend.between(window.start, before.at) / before.percent
        since_usd = spend.between(before.at, after.at)
        if after.percent <= LAG_POINTS + (1.2 * since_usd / usd_per_point if usd_per_point else 0):
            cut = spend.reaching_back(after.at, after.percent * usd_per_point, before.at)
            rest = Window(cut, window.end, window.readings[index:], exact_start=False, began_early=True)
            first = replace(window, end=cut, due=window.due or window.end, readings=window.readings[:index])
            return [first, *split_at_early_resets(rest, spend)]
    return [window]
