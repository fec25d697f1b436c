"""Accounts for each point on the meter: either the team's dollars at some rate, or unexplained."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seatmeter.reports.allowance.estimate.fit import Fit, best_of, fit_rises
from seatmeter.reports.allowance.estimate.readings import LAG_POINTS, MeterReading
from seatmeter.reports.allowance.estimate.spend import Floats, Spend, moment_at
from seatmeter.reports.allowance.estimate.windows import Window


class Span(NamedTuple):
    """`kept` is the share of its points that is still on the meter after later drops."""

    start: datetime
    end: datetime
    points_per_usd: float
    unexplained: float = 0
    kept: float = 1


class Drop(NamedTuple):
    at: datetime
    before: float
    after: float


@dataclass(frozen=True)
class Ledger:
    """`own` rests on this window's readings alone, and `fit` on earlier ones too."""

    window: Window
    spend: Spend
    spans: list[Span]
    drops: list[Drop]
    own: Fit | None
    fit: Fit | None
    used: float | None

    def risen(self, times: Floats) -> Floats:
        """The points used by each time, as if the meter had never dropped."""
        total = np.zeros(len(times))
        for span in self.spans:
            ends = np.array([span.start.timestamp(), span.end.timestamp()])
            usd = self.spend.before(np.clip(times, *ends)) - self.spend.before(ends)[0]
            total += span.points_per_usd * usd + np.interp(times, ends, [0, span.unexplained])
        return total

    def meter(self, times: Floats) -> Floats:
        shown = self.risen(times)
        for drop in self.drops:
            shown -= (drop.before - drop.after) * (times >= drop.at.timestamp())
        return shown

    def ran_out_at(self) -> datetime | None:
        if self.used is None or self.used < 100 - 1e-6:
            return None
        since = self.drops[-1].at if self.drops else self.window.start
        full = [r.at for r in self.window.readings if r.percent >= 100 and r.at >= since]
        if full:
            return full[0]
        times = self.spend.times[self.spend.times >= since.timestamp()]
        return moment_at(times[np.argmax(self.meter(times) >= 100 - 1e-6)])

    def expected_reset(self) -> datetime:
        """The reset that was known when it ran out. An early one that came later was no help to anybody then."""
        ran_out_at, end = self.ran_out_at(), self.window.due or self.window.end
        known = [r.resets_at for r in self.window.readings if r.resets_at and ran_out_at and r.at <= ran_out_at]
        return known[-1] if known and abs(known[-1] - end) > timedelta(hours=12) else end


def budget_ledger(window: Window, spend: Spend, until: datetime, budget_usd: float) -> Ledger:
    rate = 100 / budget_usd
    used = rate * spend.between(window.start, until)
    return Ledger(window, spend, [Span(window.start, until, rate)], [], None, Fit(1 / rate, 0), used)


def meter_ledger(window: Window, spend: Spend, until: datetime, earlier: Fit | None) -> Ledger:
    origin = MeterReading(window.start, 0)
    stretches = [[origin] if window.exact_start or not window.readings else []]
    for reading in window.readings:
        if stretches[-1] and reading.percent < stretches[-1][-1].percent - LAG_POINTS:
            stretches.append([])
        stretches[-1].append(reading)

    spans: list[Span] = []
    drops = []
    own, fit, last = None, earlier, origin
    for stretch in map(_thinned, stretches):
        usd = np.diff(spend.before(np.array([reading.at.timestamp() for reading in stretch])))
        rises = np.diff([float(reading.percent) for reading in stretch])
        # A drop can mean a larger allowance, so the readings after one get a fit of their own.
        new, explained = fit_rises(usd, rises, fit)
        own, fit, first = new or own, best_of(new, fit), stretch[0]
        rate = 1 / fit.usd_per_point if fit else 0
        gap_usd = spend.between(last.at, first.at)
        if first.percent < last.percent:
            spans.append(Span(last.at, first.at, min(rate, (100 - last.percent) / gap_usd) if gap_usd else 0))
            before = last.percent + spans[-1].points_per_usd * gap_usd
            drops.append(Drop(first.at, before, first.percent))
            spans = [span._replace(kept=span.kept * first.percent / before) for span in spans]
        elif first is not origin:
            theirs = gap_usd > 0 and (window.began_early or rate * gap_usd >= first.percent)
            opening = first.percent / gap_usd if theirs else rate
            spans.append(Span(last.at, first.at, opening, max(first.percent - opening * gap_usd, 0)))
        # Rounding makes single rises uneven, so all that cost explains share one rate.
        shared = rises[explained].sum() / usd[explained].sum() if explained.any() else 0
        for (a, b), cost, rise, is_explained in zip(pairwise(stretch), usd, rises, explained, strict=True):
            if is_explained:
                spans.append(Span(a.at, b.at, shared))
            else:
                team = min(rate * cost, rise)
                spans.append(Span(a.at, b.at, team / cost if cost else 0, rise - team))
        last = stretch[-1]

    since_usd = spend.between(last.at, until)
    since = min(since_usd / fit.usd_per_point, 100 - last.percent) if fit else 0
    if fit and since_usd:
        # What is spent past the limit is paid for apart, and takes no points.
        spans += _up_to_the_limit(spend, last.at, until, since, 1 / fit.usd_per_point)
    else:
        spans.append(Span(last.at, until, 0))
    used = last.percent + since if window.readings or fit else None
    return Ledger(window, spend, spans, drops, own, fit, used)


def _thinned(stretch: list[MeterReading]) -> list[MeterReading]:
    """Readings that never fall, and no more of them than a whole-number meter would give."""
    kept = stretch[:1]
    for reading in stretch[1:]:
        if reading.source == "typed" or reading is stretch[-1] or reading.percent >= kept[-1].percent + 1:
            while len(kept) > 1 and kept[-1].percent > reading.percent:
                kept.pop()
            kept.append(reading._replace(percent=max(reading.percent, kept[-1].percent)))
    return kept


def _up_to_the_limit(spend: Spend, start: datetime, end: datetime, points: float, rate: float) -> list[Span]:
    excess_usd = spend.between(start, end) - points / rate
    if excess_usd < 1e-6:
        return [Span(start, end, rate)]
    inside = spend.times[(spend.times > start.timestamp()) & (spend.times <= end.timestamp())]
    full_at = moment_at(inside[np.argmax(spend.before(inside[-1:]) - spend.before(inside) <= excess_usd + 1e-9)])
    usd = spend.between(start, full_at)
    return [Span(start, full_at, points / usd if usd else 0), Span(full_at, end, 0)]
