"""The words around a verdict, which the terminal, the PDF and the mail share."""

import math
from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.reports.compare.result import ChangeResult
from seatmeter.reports.compare.sentences import change_headline
from seatmeter.reports.compare.windows import days_in
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bar
from seatmeter.reports.periods import day_label


@dataclass(frozen=True)
class CompareStory:
    result: ChangeResult
    zone: tzinfo

    @property
    def headline(self) -> str:
        result, day = self.result, day_label(self.result.windows.after.start.astimezone(self.zone))
        if result.change:
            return change_headline(result.change, result.label, self.zone) + self._extent
        who = result.seat or "Your agents"
        if result.assessment.verdict in ("cheaper", "dearer"):
            return f"{who}: {result.label} {day}{self._extent}"
        return f"{who} since {day}: {result.label}{self._extent}"

    @property
    def subject(self) -> str:
        """The verdict comes first, since a mail list cuts a long subject short."""
        if not self.result.change:
            return self.headline
        return f"{self.result.label.capitalize()}: “{words.clipped(self.result.change.text, 70)}”{self._extent}"

    @property
    def _extent(self) -> str:
        return f" ({self.result.left_out.extent})" if self.result.left_out else ""

    @property
    def periods(self) -> str:
        before, after = self.result.windows.before, self.result.windows.after
        return f"{after.label(self.zone)} against {before.label(self.zone)}" if days_in(after) else ""

    @property
    def dates(self) -> str:
        return self.periods or "Before and after"

    @property
    def alerts(self) -> list[str]:
        return [gap.text for gap in self.result.unseen]

    @property
    def verdict(self) -> str:
        result = self.result
        return " ".join(filter(None, [result.sentence, result.control_sentence, result.left_out_note]))

    @property
    def can_explain(self) -> bool:
        """Whether the difference in cost is a real one. Missing steps or prices would look like a saving."""
        team = self.result.comparison.team
        return not self.result.unseen and team.is_priced and bool(team.before.steps and team.after.steps)

    def waterfall(self, most: int = 7) -> list[Bar]:
        return self.result.comparison.waterfall(most=most) if self.can_explain else []

    @property
    def next_step(self) -> str:
        """How to get a verdict where the time after was too short."""
        windows, assessment = self.result.windows, self.result.assessment
        if assessment.lacks != "units_after" or not windows.moment:
            return ""
        if assessment.more_days_needed:
            days = math.ceil(days_in(windows.after) + windows.days_since + assessment.more_days_needed - 0.5)
            return f"Compare again then, with --days {days}." if days > 7 else ""
        days = min(2 * math.ceil(days_in(windows.after)), 366)
        return f"--days {days} takes in more." if windows.days_since >= 1 else ""

    @property
    def _cautions(self) -> list[str]:
        """What a reader must know before setting the totals side by side."""
        windows = self.result.windows
        if not self.result.comparison.seats:
            return ["No steps are stored for either period."]
        if windows.running:
            return ["The time after is still running, so it is set against the same weekdays and hours before."]
        if abs(days_in(windows.after) - days_in(windows.before)) > 0.1:
            return ["The two ranges differ in length, so their totals do too. The verdict allows for that."]
        return []

    @property
    def notes(self) -> list[str]:
        assessment, notes = self.result.assessment, self._cautions
        if assessment.baseline != self.result.windows.before:
            whose = "" if self.result.seat or len(self.result.comparison.seats) == 1 else " for some seats"
            notes.append(
                f"The period before held too few contexts{whose}, so the figures for working steps reach back to "
                f"{day_label(assessment.baseline.start.astimezone(self.zone))}."
            )
        return notes
