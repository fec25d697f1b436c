"""What the weekly report says first: its headline, the sentence under it, and why the cost moved."""

from dataclasses import dataclass
from itertools import takewhile

from seatmeter.reports.costs.causes import Cause, who_came_or_went
from seatmeter.reports.costs.waterfall import brief, by_size
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bar, Tile
from seatmeter.reports.periods import day_label
from seatmeter.reports.weekly.advice import reminder_line
from seatmeter.reports.weekly.caveats import Caveats
from seatmeter.reports.weekly.figures import Report
from seatmeter.reports.weekly.tiles import key_figures

# A change smaller than this is "about the same".
_LEVEL = 0.02


@dataclass(frozen=True)
class Story:
    """`is_corrected` marks the mail that replaces one whose figures have moved."""

    report: Report
    is_corrected: bool = False
    # Where the mail's reader can open the page.
    page_url: str | None = None

    @property
    def dates(self) -> str:
        return self.report.comparison.after.label(self.report.zone)

    @property
    def subject(self) -> str:
        report, said = self.report, self.headline.removesuffix(".")
        if report.unseen and not (report.is_narrowed or report.is_first_week):
            missing, total = len({gap.machine for gap in report.unseen}), report.left_out.machine_count
            extent = f", {missing} of {total} machines missing" if total > 1 else ""
            said = f"Incomplete{extent}: {said[0].lower()}{said[1:]}"
        elif not report.is_narrowed and any(gap.kind != "before_first_sync" for gap in report.unseen_before):
            said += f"; {report.earlier_week} is incomplete"
        return f"Corrected: {said}" if self.is_corrected else said

    @property
    def headline(self) -> str:
        return f"{self._cost}{self._movement}."

    @property
    def _when(self) -> str:
        report = self.report
        if report.is_running:
            return "so far this week"
        is_last = report.now < report.week.shifted(7, report.zone).end
        return "last week" if is_last else f"in the week of {day_label(report.week.start.astimezone(report.zone))}"

    @property
    def _when_and_where(self) -> str:
        report, when = self.report, self._when
        if report.is_narrowed:
            return f"on {report.left_out.extent} {when}".removesuffix(" last week")
        if report.is_first_week and report.unseen and report.first_step_at:
            return f"{when}, counting from {report.first_step_at.astimezone(report.zone):%A}"
        return when

    @property
    def _cost(self) -> str:
        report, when = self.report, self._when_and_where
        total = report.shown.team.after
        if not total.steps:
            return f"No agent steps were recorded {when}"
        agents = "Your agents" if report.only_seats else "Agents"
        if total.is_unpriced:
            return f"{agents} took {words.count(total.steps, 'step')} {when}, on models with no price"
        is_partial = report.unseen and not (report.is_narrowed or report.is_first_week)
        floor = "at least " if is_partial or total.unpriced_steps else ""
        cost = (words.usd if floor else words.spent)(total.cost_usd, report.shown.decimals)
        return f"{agents} cost {floor}{cost} {when}"

    @property
    def _movement(self) -> str:
        fair, change, earlier = self.report.like_for_like, self.report.change, self.report.earlier_week
        if change is None or not fair.team.after.steps:
            return ""
        if abs(change) < _LEVEL:
            return f", about the same as {earlier}"
        size = words.change(change).lstrip("+" + words.MINUS)
        moved = f"{'up' if change > 0 else 'down'} {size}{f' on {earlier}' * (self.report.weeks_back > 1)}"
        if size.endswith("×"):
            moved = f"{size[:-1]} times {earlier}"
        # A cause that explains under half of the change does not stand alone.
        causes = [cause for cause in fair.causes if cause.usd * change > 0 and not self._paid_for_itself(cause)]
        named = causes[: 1 if causes and causes[0].usd / fair.team.difference >= 0.5 else 2]
        reasons = ", and ".join(cause.reason for cause in takewhile(lambda cause: cause.reason, named))
        return f", {moved}: {reasons}" if reasons else f", {moved}"

    def _paid_for_itself(self, cause: Cause) -> bool:
        """That cause is only what the cache's writes cost. The rebuilds that came with it can outweigh them."""
        moves = [each for each in self.report.changed.lasting if each.shift.setting == "cache_lifetime"]
        return (
            cause.cause == "cache_lifetime" and cause.usd * sum(m.usd for m in moves if m.shift.seat in cause.seats) < 0
        )

    @property
    def lede(self) -> str:
        """What the headline leaves out: the work done, or why no change is claimed."""
        report = self.report
        team = report.shown.team
        if report.last_step_at is None:
            return "Nothing is stored yet. `seatmeter sync` loads the transcripts, and `seatmeter status` checks them."
        if report.is_first_week:
            return "The records begin in this week, so no change is claimed."
        if not report.is_complete and not report.is_narrowed:
            return f"Too little of both weeks was seen, so no change against {report.earlier_week} is claimed."
        if not team.before.steps and not team.after.steps:
            latest = report.last_step_at.astimezone(report.zone).date()
            return f"The latest stored step is from {latest}. `seatmeter report --week {latest}` shows that week."
        if not team.before.steps:
            return f"{words.capitalised(report.earlier_week)} has no steps to compare with, so no change is claimed."
        if report.has_short_history and team.after.steps:
            return f"No change against {report.earlier_week} is claimed."
        if not team.after.steps:
            cost = f" and cost {words.usd(team.before.cost_usd)}" if team.is_priced else ""
            return f"The week before had {words.count(team.before.steps, 'step')}{cost}."
        if not team.is_priced:
            steps, tokens = _as_many(team.growth("steps")), _as_many(team.growth("tokens"))
            return (
                f"{self._everyone} took {steps} steps and used {tokens} tokens. "
                "Too many steps have no price to compare the cost."
            )
        return self._work_done

    @property
    def _everyone(self) -> str:
        report = self.report
        if report.is_alone or report.only_seats:
            return "You"
        if report.shown.seats[1:]:
            return "The rest of the team" if report.is_narrowed else "The team"
        return words.seat_name(report.shown.seats[0].name)

    @property
    def _work_done(self) -> str:
        """Steps and their cost are compared only for the seats that worked in both weeks, as the causes are."""
        comparison = self.report.shown
        steady, moved = comparison.steady, who_came_or_went(comparison.seats)
        if not steady.members:
            return f"{moved}, so no seat can be compared with {self.report.earlier_week}."
        who = self._everyone
        if moved:
            who = "The other seats" if steady.members[1:] else words.seat_name(steady.members[0])
            who = f"{moved}. {who}"
        took, unit = f"{who} took {_as_many(steady.growth('steps'))} steps", comparison.step_cost_change
        return f"{took}." if unit is None else f"{took}, and each step cost {_as_much(unit)}."

    @property
    def caveats(self) -> Caveats:
        return Caveats(self.report, self.is_corrected)

    @property
    def tiles(self) -> list[Tile]:
        return key_figures(self.report)

    @property
    def mail_tiles(self) -> list[Tile]:
        """Four fit a phone, so the allowance takes the place of the context size."""
        return [*self.tiles[:3], *self.tiles[3:][-1:]]

    def waterfall(self, most: int = 7) -> list[Bar]:
        report = self.report
        if report.change is None or not report.like_for_like.team.after.steps:
            return []
        labels = ("Same stretch before", "So far") if report.is_running else ("Week before", "This week")
        if report.weeks_back > 1:
            labels = (words.capitalised(report.earlier_week.removeprefix("the ")), labels[1])
        bars = report.like_for_like.waterfall(*labels, most=most)
        return bars if bars[1:-1] else []

    @property
    def causes_in_brief(self) -> list[Bar]:
        return [*map(brief, by_size(self.waterfall(4)))]

    @property
    def waterfall_title(self) -> str:
        fair = self.report.like_for_like
        where = "" if self.report.is_complete else " on those machines"
        return f"Why it moved{where}, from {words.usd(fair.team.before.cost_usd, fair.decimals)}"

    @property
    def chat_lines(self) -> list[str]:
        """What chat shows under the subject."""
        findings = [
            f"Up to {words.rough_usd(finding.usd)} a week: {finding.evidence} {finding.action}"
            for finding in self.report.findings
            if not finding.is_reminder
        ]
        causes = [f"{bar.amount} {bar.text}" for bar in self.causes_in_brief]
        return [
            *self.caveats.alerts,
            *self.caveats.basis,
            self.lede,
            *causes,
            *findings,
            *filter(None, [reminder_line(self.report), self.report.healthy]),
        ]


def _as_many(growth: float | None) -> str:
    return _compared(growth, "about as many", "times as many", "fewer")


def _as_much(growth: float) -> str:
    return _compared(growth, "about the same", "times as much", "less")


def _compared(growth: float | None, level: str, times: str, less: str) -> str:
    if growth is None or abs(growth) < _LEVEL:
        return level
    if growth >= 2:
        return words.change(growth).replace("×", f" {times}")
    return f"{words.percent(abs(growth))} {'more' if growth > 0 else less}"
