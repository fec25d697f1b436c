"""What the weekly report says first: its headline, its key figures, and what a reader must know to trust them."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import takewhile
from typing import NamedTuple

from seatmeter.reports.costs.causes import who_came_or_went
from seatmeter.reports.costs.gaps import Gap
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.costs.waterfall import Bar
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label
from seatmeter.reports.weekly.figures import Report

# A change smaller than this is "about the same".
_LEVEL = 0.02
_MOST_ALERTS = 3
_MISSING = {
    "unpriced_model": ("step", " with no price"),
    "skipped_lines": ("damaged line", ""),
    "unreadable_file": ("unreadable file", ""),
    "subagent_without_transcript": ("subagent run", " with no transcript"),
    "agent_without_trace": ("subagent run", " with no transcript"),
}


class Tile(NamedTuple):
    value: str
    label: str
    change: str = ""


@dataclass(frozen=True)
class Story:
    """`is_corrected` marks the mail that follows an incomplete one."""

    report: Report
    is_corrected: bool = False

    @property
    def dates(self) -> str:
        return self.report.comparison.after.label(self.report.zone)

    @property
    def subject(self) -> str:
        report, said = self.report, self.headline.removesuffix(".")
        if machines := [words.clipped(name) for name in dict.fromkeys(gap.machine or "" for gap in report.unseen)]:
            said = f"Incomplete, {words.listed(machines)} missing: {said[0].lower()}{said[1:]}"
        elif report.unseen_before:
            said += "; the week before is incomplete"
        return f"Corrected: {said}" if self.is_corrected else said

    @property
    def headline(self) -> str:
        return f"{self._cost}{self._movement if self.report.is_complete else ''}."

    @property
    def _when(self) -> str:
        report = self.report
        if report.is_running:
            return "so far this week"
        is_last = report.now < report.week.shifted(7, report.zone).end
        return "last week" if is_last else f"in the week of {day_label(report.week.start.astimezone(report.zone))}"

    @property
    def _cost(self) -> str:
        total = self.report.comparison.team.after
        if not total.steps:
            return f"No agent steps were recorded {self._when}"
        if total.is_unpriced:
            return f"Agents took {words.count(total.steps, 'step')} {self._when}, on models with no price"
        floor = "at least " if self.report.unseen or total.unpriced_steps else ""
        cost = (words.usd if floor else words.spent)(total.cost_usd, self.report.comparison.decimals)
        return f"Agents cost {floor}{cost} {self._when}"

    @property
    def _movement(self) -> str:
        fair, change = self.report.like_for_like, self.report.change
        if change is None or not fair.team.after.steps:
            return ""
        if abs(change) < _LEVEL:
            return ", about the same as the week before"
        size = words.change(change).lstrip("+" + words.MINUS)
        moved = f"{'up' if change > 0 else 'down'} {size}"
        if size.endswith("×"):
            moved = f"{size[:-1]} times the week before"
        # A cause that explains under half of the change does not stand alone.
        causes = [cause for cause in fair.causes if cause.usd * change > 0]
        named = causes[: 1 if causes[0].usd / fair.team.difference >= 0.5 else 2]
        reasons = ", and ".join(cause.reason for cause in takewhile(lambda cause: cause.reason, named))
        return f", {moved}: {reasons}" if reasons else f", {moved}"

    @property
    def lede(self) -> str:
        """What the headline leaves out: the work done, or why no change is claimed."""
        report = self.report
        team, fair = report.comparison.team, report.like_for_like
        if report.last_step_at is None:
            return "Nothing is stored yet. `seatmeter sync` loads the transcripts, and `seatmeter status` checks them."
        if not report.is_complete:
            if report.change is None:
                return "With work missing, no change against the week before is claimed."
            before, after = (words.usd(side.cost_usd, fair.decimals) for side in (fair.team.before, fair.team.after))
            return f"The machines that were fully seen cost {after} against {before}{self._movement}."
        if not team.before.steps and not team.after.steps:
            latest = report.last_step_at.astimezone(report.zone).date()
            return f"The latest stored step is from {latest}. `seatmeter report --week {latest}` shows that week."
        if not team.before.steps:
            return f"The week before has no steps to compare with, so no change is claimed.{self._last_work}"
        if not team.after.steps:
            cost = f" and cost {words.usd(team.before.cost_usd)}" if team.is_priced else ""
            return f"The week before had {words.count(team.before.steps, 'step')}{cost}."
        if not team.is_priced:
            return (
                f"{self._whole} took {_as_many(team.growth('steps'))} steps and used {_as_many(team.growth('tokens'))} "
                "tokens. Too many steps have no price to compare the cost."
            )
        return self._work_done

    @property
    def _last_work(self) -> str:
        earlier = [week for week in [*self.report.trend.totals().items()][:-2] if week[1].cost_usd]
        if self.report.is_running or not earlier:
            return ""
        monday, total = earlier[-1]
        return f" The week of {day_label(monday)} cost {words.usd(total.cost_usd)}."

    @property
    def _whole(self) -> str:
        seats = self.report.comparison.seats
        return "You" if self.report.is_alone else "The team" if seats[1:] else words.seat_name(seats[0].name)

    @property
    def _work_done(self) -> str:
        """Steps and their cost are compared only for the seats that worked in both weeks, as the causes are."""
        comparison = self.report.comparison
        steady, moved = comparison.steady, who_came_or_went(comparison.seats)
        if not steady.members:
            return f"{moved}, so no seat can be compared with the week before."
        who = self._whole
        if moved:
            who = "The other seats" if steady.members[1:] else words.seat_name(steady.members[0])
            who = who if f": {moved}" in self.headline else f"{moved}. {who}"
        took, unit = f"{who} took {_as_many(steady.growth('steps'))} steps", comparison.step_cost_change
        return f"{took}." if unit is None else f"{took}, and each step cost {_as_much(unit)}."

    @property
    def alerts(self) -> list[str]:
        report, alerts = self.report, []
        if self.is_corrected:
            alerts.append("This replaces the earlier mail for this week. Work that was missing from it has come in.")
        for gaps, which in ((report.unseen, "This week"), (report.unseen_before, "The week before")):
            said = [gap.text for gap in gaps[:_MOST_ALERTS]]
            if gaps[_MOST_ALERTS:]:
                said.append(f"The PDF lists {words.count(len(gaps) - _MOST_ALERTS, 'more gap')}.")
            alerts += [" ".join([*said, f"{which} is incomplete."])] if said else []
        if not report.comparison.team.is_priced:
            alerts.append(self._unpriced)
        return [*alerts, *filter(None, [self.short_history]), *(late.text for late in report.restatements)]

    @property
    def _unpriced(self) -> str:
        models = self.report.comparison.breakdown.by("model")
        names = [words.clipped(name, 40) for name, *sides in models if any(side.unpriced_steps for side in sides)]
        return f"{words.listed(names)} {'have' if names[1:] else 'has'} no price. {self.report.price_remedy}"

    @property
    def short_history(self) -> str | None:
        """Says so where the records begin well inside the week before."""
        first, before = self.report.first_step_at, self.report.comparison.before
        if not first or not before.start + timedelta(days=1) <= first < before.end:
            return None
        local = first.astimezone(self.report.zone)
        return f"The records begin on {local:%A}, {day_label(local)}, so the week before may not be whole."

    @property
    def tiles(self) -> list[Tile]:
        report, total = self.report, self.report.comparison.team.after
        if not total.steps:
            return []
        tiles = [
            Tile(words.cost(total, report.comparison.decimals), "cost", self._change("cost_usd")),
            Tile(words.number(total.steps), "steps", self._change("steps")),
            Tile(words.unit_usd(total.cost_per_step), "a step", self._change("cost_per_step")),
            Tile(words.tokens(total.context_per_step), "tokens a step", self._change("context_per_step")),
        ]
        known = [(audit.used_percent, audit) for audit in report.allowance if audit.used_percent is not None]
        if known:
            used, audit = max(known, key=lambda account: account[0])
            noun = "budget" if audit.budget_usd else "allowance"
            label = f"{words.clipped(audit.owner.label, 14)} {noun}" if known[1:] else f"{noun} used"
            # 99.6% must not read as all of it.
            shown = used if audit.ledger.ran_out_at() else min(used, 99)
            tiles.append(Tile(f"{shown:.0f}%", label.strip()))
        return tiles

    @property
    def mail_tiles(self) -> list[Tile]:
        """Four fit a phone, so the allowance takes the place of the context size."""
        return [*self.tiles[:3], *self.tiles[3:][-1:]]

    def _change(self, figure: str) -> str:
        """A mean a step also moves when seats come, go or trade work. It shows only where the causes bear it out."""
        comparison = self.report.comparison
        growth, steady = comparison.team.growth(figure), comparison.steady
        if growth is None or not self.report.is_complete:
            return ""
        borne_out = comparison.step_cost_change if figure == "cost_per_step" else steady.growth(figure)
        if figure.endswith("per_step") and words.change(growth) != words.change(borne_out):
            return ""
        if figure == "context_per_step" and steady.is_priced and growth * steady.bridge.context < 0:
            return ""
        return words.change(growth)

    def waterfall(self, most: int = 7) -> list[Bar]:
        report = self.report
        if report.change is None or not report.like_for_like.team.after.steps:
            return []
        labels = ("Same stretch before", "So far") if report.is_running else ("Week before", "This week")
        bars = report.like_for_like.waterfall(*labels, most=most)
        return bars if bars[1:-1] else []

    @property
    def waterfall_title(self) -> str:
        fair = self.report.like_for_like
        where = "" if self.report.is_complete else " on those machines"
        return f"Why it moved{where}, from {words.usd(fair.team.before.cost_usd, fair.decimals)}"

    @property
    def notes(self) -> list[str]:
        """What was billed but is not in the totals."""
        total, unlogged = self.report.comparison.team.after, self.report.unlogged
        notes = [*filter(None, [unlogged.sentence(total.cost_usd)])]
        if total.has_placeholders and not unlogged.placeholder_usd:
            share = words.percent(total.unfinished_steps / total.steps)
            notes.append(f"{share} of steps were logged before their reply ended, so their output is too low.")
        return notes

    @property
    def gaps(self) -> list[Gap]:
        """The PDF's list of what is missing. One person is not told the name of their own machine."""
        report = self.report
        gaps = [*report.unseen, *report.unseen_before, *report.gaps]
        texts = [(gap, gap.text.removeprefix(f"{gap.machine}: ")) for gap in gaps]
        if report.is_alone and len({gap.machine for gap in gaps if gap.machine}) == 1:
            return [replace(gap, text=text if text == gap.text else text[0].upper() + text[1:]) for gap, text in texts]
        return gaps

    @property
    def missing(self) -> str:
        """The mail's few words on what else is missing."""
        counts: Counter[tuple[str, str]] = Counter()
        for gap in self.report.gaps:
            counts[_MISSING[gap.kind]] += gap.count
        said = [words.count(count, noun) + rest for (noun, rest), count in counts.items() if count]
        return f"Not counted: {words.listed(said, 9)}." if said else ""

    @property
    def small_print(self) -> str:
        total = self.report.comparison.team.after
        few_unpriced = total.unpriced_steps and is_priced_enough(total.steps, total.unpriced_steps)
        unlogged, notes = self.report.unlogged, self.notes
        if unlogged.sentence(total.cost_usd):
            what = "mostly output" if unlogged.placeholder_usd > unlogged.client_usd else "mostly side calls"
            notes[0] = f"An estimated {words.rough_usd(unlogged.usd)} more was used but not logged, {what}."
        return " ".join(filter(None, [*notes, self.missing, self._unpriced if few_unpriced else ""]))

    @property
    def chat_lines(self) -> list[str]:
        """What chat shows under the subject."""
        findings = [
            f"Up to {words.rough_usd(finding.usd)} a week: {finding.evidence} {finding.action}"
            for finding in self.report.findings
        ]
        causes = [f"{bar.amount} {bar.brief.text}" for bar in self.waterfall(4)[1:-1]]
        return [*self.alerts, self.lede, *causes, *(findings or filter(None, [self.report.healthy]))]


def _as_many(growth: float | None) -> str:
    if growth is None or abs(growth) < _LEVEL:
        return "about as many"
    if growth >= 2:
        return words.change(growth).replace("×", " times as many")
    return f"{words.percent(abs(growth))} {'more' if growth > 0 else 'fewer'}"


def _as_much(growth: float) -> str:
    return _as_many(growth).replace("about as many", "about the same").replace("many", "much").replace("fewer", "less")
