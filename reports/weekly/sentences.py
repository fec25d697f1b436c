"""The weekly report's headline and key figures."""

from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.reports.advice.findings import Finding
from seatmeter.reports.costs.bridge import wording
from seatmeter.reports.costs.comparison import Pair
from seatmeter.reports.costs.waterfall import Bar
from seatmeter.reports.layout import words
from seatmeter.reports.weekly.figures import Report

_LEVEL = 0.02
_BLOCKS = "▁▂▃▄▅▆▇█"


class Tile(NamedTuple):
    value: str
    label: str
    change: str = ""


class SeatLine(NamedTuple):
    pair: Pair
    cost: str
    before: str
    change: str
    weeks: list[float]

    @property
    def spark(self) -> str:
        top = max(self.weeks) or 1
        return "".join(_BLOCKS[round(7 * cost / top)] for cost in self.weeks)


@dataclass(frozen=True)
class Story:
    report: Report

    @property
    def dates(self) -> str:
        return self.report.comparison.after.label(self.report.zone)

    @property
    def labels(self) -> tuple[str, str]:
        return ("Same stretch before", "So far") if self.report.is_running else ("Week before", "This week")

    @property
    def subject(self) -> str:
        if silent := [words.clipped(gap.machine or "") for gap in self.report.silent]:
            return f"Incomplete, {words.listed(silent)} missing: {self._cost[0].lower()}{self._cost[1:]}"
        return self._cost + self._movement

    @property
    def headline(self) -> str:
        return f"{self._cost}." if self.report.silent else f"{self._cost}{self._movement}."

    @property
    def _when(self) -> str:
        report = self.report
        if report.is_running:
            return "so far this week"
        monday = report.week.start.astimezone(report.zone)
        is_last = report.now < report.week.shifted(7, report.zone).end
        return "last week" if is_last else f"in the week of {monday:%b} {monday.day}"

    @property
    def _cost(self) -> str:
        total = self.report.comparison.team.after
        if not total.steps:
            return f"No agent steps were recorded {self._when}"
        if total.is_unpriced:
            return f"Agents took {words.count(total.steps, 'step')} {self._when}, on models with no price"
        floor = "at least " if self.report.silent or total.unpriced_steps else ""
        return f"Agents cost {floor}{words.usd(total.cost_usd, self.report.comparison.decimals)} {self._when}"

    @property
    def _movement(self) -> str:
        team = self.report.like_for_like.team
        growth = team.growth()
        if not self.report.is_comparable or growth is None or not team.after.steps:
            return ""
        if abs(growth) < _LEVEL:
            return ", about the same as the week before"
        reason = wording(team.bridge.main_cause(), growth, team.after.steps - team.before.steps).reason
        size = words.change(growth).lstrip("+" + words.MINUS)
        moved = f"{size} the week before" if size.endswith("×") else f"{'up' if growth > 0 else 'down'} {size}"
        return f", {moved}: {reason}"

    @property
    def lede(self) -> str:
        """What the headline leaves out: the work done, or why no change is claimed."""
        report, fair = self.report, self.report.like_for_like
        team, whole = fair.team, report.comparison.team
        before, after = (words.usd(side.cost_usd, fair.decimals) for side in (team.before, team.after))
        if report.last_step_at is None:
            return "Nothing is stored yet. `seatmeter sync` loads the transcripts, and `seatmeter status` checks them."
        if not whole.before.steps and not whole.after.steps:
            latest = report.last_step_at.astimezone(report.zone).date()
            return f"The latest stored step is from {latest}. `seatmeter report --week {latest}` shows that week."
        if not whole.before.steps:
            return "The week before has no steps to compare with, so no change is claimed."
        if not whole.is_priced:
            return "Too many steps have no price to compare the cost with the week before."
        if report.silent:
            if not report.is_comparable or not team.after.steps:
                return "Too little has reported to compare it with the week before."
            return f"The machines that did report cost {after} against {before}{self._movement}."
        if not team.after.steps:
            return f"The week before had {words.count(team.before.steps, 'step')} and cost {before}."
        steps, unit = team.growth("steps") or 0, team.growth("cost_per_step") or 0
        work = f"{words.percent(abs(steps))} {'more' if steps > 0 else 'fewer'}" if abs(steps) >= 0.005 else "as many"
        price = f"{words.percent(abs(unit))} {'more' if unit > 0 else 'less'}" if abs(unit) >= 0.005 else "the same"
        if steps >= 2:
            work = f"{steps + 1:.0f} times as many"
        return f"The team took {work} steps, and each cost {price}."

    @property
    def alerts(self) -> list[str]:
        report = self.report
        silent = [gap.text for gap in report.silent[:3]]
        if len(report.silent) > 3:
            silent.append(f"{words.count(len(report.silent) - 3, 'more machine')} did not report either.")
        alerts = [" ".join([*silent, "This week is incomplete."])] if silent else []
        return [*alerts, *filter(None, [report.short_history]), *(late.text for late in report.restatements)]

    @property
    def figures(self) -> list[Tile]:
        report = self.report
        team, total = report.comparison.team, report.comparison.team.after

        def change(figure: str) -> str:
            growth = None if report.silent else team.growth(figure)
            return "" if growth is None else words.change(growth)

        figures = [
            Tile(self._usd(team), "cost", change("cost_usd")),
            Tile(words.number(total.steps), "steps", change("steps")),
            Tile(words.unit_usd(total.cost_per_step), "a step", change("cost_per_step")),
            Tile(words.tokens(total.context_per_step), "context a step", change("context_per_step")),
        ]
        known = [audit for audit in report.allowance if audit.used_percent is not None]
        if len(known) == 1:
            label = "budget used" if known[0].budget_usd else "allowance used"
            figures.append(Tile(f"{known[0].used_percent:.0f}%", label))
        return figures if total.steps else []

    @property
    def mail_figures(self) -> list[Tile]:
        """Four fit a phone, so the allowance takes the place of the context size."""
        return [*self.figures[:3], *self.figures[3:][-1:]]

    @property
    def waterfall(self) -> list[Bar]:
        fair = self.report.like_for_like
        return fair.waterfall(*self.labels) if self.report.is_comparable and fair.team.after.steps else []

    @property
    def top_findings(self) -> list[Finding]:
        return self.report.findings[:3]

    def seats(self, most: int) -> list[SeatLine]:
        return [self._line(pair) for pair in self.report.comparison.top_seats(most)]

    @property
    def team(self) -> SeatLine:
        return self._line(self.report.comparison.team)

    def _line(self, pair: Pair) -> SeatLine:
        report = self.report
        breakdown, silent = report.comparison.breakdown, {gap.machine for gap in report.silent}
        change = words.change(pair.growth())
        if any(machine.name in silent for machine in breakdown.by("machine", pair.members)):
            change = "partial"
        elif pair.status and report.comparison.team.before.steps:
            change = pair.status
        before = words.cost(pair.before, report.comparison.decimals)
        return SeatLine(pair, self._usd(pair), before, change, report.trend.costs(set(pair.members)))

    def _usd(self, pair: Pair) -> str:
        return words.cost(pair.after, self.report.comparison.decimals)

    @property
    def missing(self) -> list[str]:
        """The mail's few words on what else is missing."""
        counts: dict[str, int] = {}
        for gap in self.report.gaps:
            counts[gap.kind] = counts.get(gap.kind, 0) + gap.count
        nouns = {
            "unpriced_model": ("step", "with no price"),
            "skipped_lines": ("damaged line", ""),
            "unreadable_file": ("unreadable file", ""),
            "subagent_without_transcript": ("subagent run", "with no transcript"),
            "agent_without_trace": ("spawned agent", "with no trace"),
        }
        return [f"{words.count(count, nouns[kind][0])} {nouns[kind][1]}".strip() for kind, count in counts.items()]
