"""The later sections of the weekly PDF: their rows, their charts, and titles that state their finding."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup

from seatmeter.reports.costs.breakdown import Share, Slice
from seatmeter.reports.layout import charts, words
from seatmeter.reports.periods import Period
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.trend import span_of

_TOKEN_KINDS = {
    "cache_read": "Reading history",
    "cache_write": "Writing to the cache",
    "output": "Output",
    "input": "Uncached input",
}
_REBUILD_CAUSES = {
    "expired": "The cache expired in a pause",
    "model_changed": "The model changed",
    "effort_changed": "The effort changed",
    "tools_changed": "The tools changed",
    "system_changed": "The system prompt changed",
    "messages_changed": "Earlier messages changed",
    "upgraded": "Claude Code was upgraded",
    "unknown": "The transcript does not say",
}
_MOST_ROWS = 6


class Chart(NamedTuple):
    title: str
    svg: Markup


class TokenKind(NamedTuple):
    name: str
    tokens: int
    usd: float
    share: float
    share_before: float | None


class WakeUps(NamedTuple):
    seat: str
    shares: list[Share]
    total: Slice


@dataclass(frozen=True)
class Sections:
    report: Report

    def _share(self, usd: float) -> str:
        return words.percent(words.ratio(usd, self.report.comparison.team.after.cost_usd))

    @property
    def seats_title(self) -> str:
        seats = self.report.comparison.seats
        if len(seats) == 1 or not seats[0].after.cost_usd:
            return "Each seat"
        return f"{words.clipped(seats[0].name)} took {self._share(seats[0].after.cost_usd)} of the cost"

    @cached_property
    def weeks(self) -> Chart | None:
        report, totals = self.report, self.report.trend.totals()
        if report.trend.active_weeks < 2:
            return None
        *earlier, latest = costs = [week.cost_usd for week in totals.values()]
        earlier = [cost for cost in earlier if cost]
        title = "Eight weeks of cost; the last is not whole" if report.is_running or report.silent else "Eight weeks"
        if earlier and latest and title == "Eight weeks":
            growth = latest * len(earlier) / sum(earlier) - 1
            level = (
                f"{words.percent(abs(growth))} {'above' if growth > 0 else 'below'}" if abs(growth) >= 0.02 else "At"
            )
            title = f"{level} the mean of earlier weeks"
        start = span_of(report.week, report.zone).start
        marks = [((change.at - start) / timedelta(weeks=1), change.text) for change in report.logged_changes]
        return Chart(title, charts.weeks_chart([f"{day:%b} {day.day}" for day in totals], costs, marks))

    @cached_property
    def days(self) -> Chart | None:
        report = self.report
        monday = report.week.start.astimezone(report.zone).date()
        days = [monday + timedelta(offset) for offset in range(7)]
        costs = {day.name: day.before.cost_usd + day.after.cost_usd for day in report.comparison.breakdown.by("day")}
        after = [costs.get(str(day), 0) for day in days]
        if not any(after):
            return None
        before = [costs.get(str(day - timedelta(7)), 0) for day in days]
        title = f"{days[after.index(max(after))]:%A} was the dearest day"
        return Chart(title, charts.days_chart([f"{day:%a} {day.day}" for day in days], before, after))

    @cached_property
    def contexts(self) -> list[Chart]:
        report, comparison = self.report, self.report.comparison
        span = Period(comparison.before.start if comparison.team.before.steps else report.week.start, report.week.end)
        series = report.context_over_time
        top = max((tokens for points in series.values() for _, tokens in points), default=0)
        return [
            Chart(
                seat,
                charts.context_chart(points, span, report.week.start, top, report.zone, number == len(series)),
            )
            for number, (seat, points) in enumerate(series.items(), 1)
        ]

    @property
    def contexts_title(self) -> str:
        peaks = {
            seat: max((tokens for at, tokens in points if at >= self.report.week.start), default=0)
            for seat, points in self.report.context_over_time.items()
        }
        seat = max(peaks, key=peaks.__getitem__)
        return f"Context over time: {words.clipped(seat)} reached {words.tokens(peaks[seat])} tokens"

    @cached_property
    def split(self) -> list[TokenKind]:
        team = self.report.comparison.team
        shares = words.rounded_to_sum([team.after.shares[kind] for kind in _TOKEN_KINDS], 1, 2)
        return [
            TokenKind(
                name,
                getattr(team.after, f"{kind}_tokens"),
                getattr(team.after, f"{kind}_usd"),
                share or team.after.shares[kind],
                team.before.shares[kind] if team.before.cost_usd else None,
            )
            for (kind, name), share in zip(_TOKEN_KINDS.items(), shares, strict=True)
        ]

    @property
    def split_title(self) -> str:
        largest = max(self.split, key=lambda kind: kind.usd)
        return f"{largest.name} was {words.percent(largest.share)} of the cost"

    @property
    def effort(self) -> str:
        """Whether effort, which acts through output, is where the money goes."""
        what_if = self.report.what_if
        output = next(kind for kind in self.split if kind.name == "Output")
        said = (
            f"Output, thinking included, was {words.percent(output.share)} of the cost. "
            f"{what_if.policy.titles['less_output_usd']} would have saved about "
            f"{self._share(what_if.team.less_output_usd)}, counting the history that it adds."
        )
        return f"Effort is not the main cost. {said}" if output.share < 0.25 else said

    def listing(self, dimension: str) -> list[Slice]:
        slices = self.report.comparison.breakdown.by(dimension, most=_MOST_ROWS)
        if dimension == "effort" and [part.name for part in slices] == ["unknown"]:
            return []
        folders = [PurePosixPath(part.name).name for part in slices]
        if dimension == "project" and all(folders) and len(set(folders)) == len(folders):
            return [part._replace(name=folder) for part, folder in zip(slices, folders, strict=True)]
        return slices

    @cached_property
    def triggers(self) -> list[Slice]:
        return [part for part in self.report.comparison.breakdown.by("trigger") if part.after.steps]

    @cached_property
    def wake_ups(self) -> list[WakeUps]:
        comparison, rows = self.report.comparison, []
        seats = [seat for seat in comparison.top_seats(8) if seat.after.steps]
        for pair in [*seats, comparison.team] if len(seats) > 1 else seats:
            own = comparison.breakdown.by("trigger", pair.members)
            shares = {part.name: part.after for part in own}
            rows.append(WakeUps(pair.name, [shares.get(t.name, Share()) for t in self.triggers], Slice.sum_of("", own)))
        return rows

    @property
    def wake_ups_title(self) -> str:
        total = self.wake_ups[-1].total.after
        if not total.idle_wake_ups:
            return f"Wake-ups: none of {total.wake_ups:,} idle"
        return f"Wake-ups: {total.idle_wake_ups:,} of {total.wake_ups:,} idle, for {words.usd(total.idle_usd)}"

    @cached_property
    def rebuilds(self) -> list[Slice]:
        causes = self.report.comparison.breakdown.by("rebuild_cause")
        return [c._replace(name=_REBUILD_CAUSES.get(c.name, c.name)) for c in causes if c.after.steps][: _MOST_ROWS + 3]

    @property
    def rebuilds_title(self) -> str:
        usd = sum(cause.after.rebuild_usd for cause in self.rebuilds)
        return f"Cache rebuilds cost {words.usd(usd)} extra, {self._share(usd)} of the week"

    @property
    def subagents_title(self) -> str:
        subagents = self.report.subagents
        runs = words.count(subagents.runs, "run")
        if not any(row.runs > row.reported_only_runs for row in subagents.types):
            return f"Subagents: {runs}, with no transcript"
        return f"Subagents: {runs}, for {words.usd(subagents.cost_usd)}"

    @property
    def fan_outs_title(self) -> str:
        fan_outs = self.report.subagents.fan_outs
        usd = sum(row.repeated_boot_usd or 0 for row in fan_outs)
        return words.count(len(fan_outs), "fan-out") + (
            f" paid {words.usd(usd)} for the same boot again" if usd else ""
        )

    @property
    def what_if_title(self) -> str:
        best = self.report.what_if.outcomes[0]
        if (best.share or 0) < 0.01:
            return "What if: no policy would have saved much"
        return f"What if: {best.title[0].lower()}{best.title[1:]} would have saved most"
