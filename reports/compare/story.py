"""The words around a verdict, which the terminal, the PDF and the mail share."""

import math
from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.sentences import change_headline
from seatmeter.reports.compare.windows import days_in
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label


@dataclass(frozen=True)
class CompareStory:
    figures: BeforeAfter
    zone: tzinfo

    @property
    def headline(self) -> str:
        result, day = self.figures.result, day_label(self.figures.windows.after.start.astimezone(self.zone))
        if self.figures.change:
            return change_headline(self.figures.change, result.label, self.zone)
        if result.assessment.verdict in ("cheaper", "dearer"):
            return f"{result.seat or 'The team'}: {result.label} {day}"
        return f"{result.seat or 'The team'} since {day}: {result.label}"

    @property
    def subject(self) -> str:
        """The verdict comes first, since a mail list cuts a long subject short."""
        if not self.figures.change:
            return self.headline
        return f"{self.figures.result.label.capitalize()}: “{words.clipped(self.figures.change.text, 70)}”"

    @property
    def periods(self) -> str:
        before, after = self.figures.windows.before, self.figures.windows.after
        return f"{after.label(self.zone)} against {before.label(self.zone)}" if days_in(after) else ""

    @property
    def alerts(self) -> list[str]:
        return [f"{gap.text} The totals are incomplete." for gap in self.figures.silent]

    @property
    def verdict(self) -> str:
        return " ".join(filter(None, [self.figures.result.sentence, self.figures.result.control_sentence]))

    @property
    def notes(self) -> list[str]:
        windows, assessment = self.figures.windows, self.figures.result.assessment
        if not self.figures.comparison.seats:
            return ["No steps are stored for either period."]
        notes = []
        if windows.running:
            notes.append("The time after is still running, so it is set against the same weekdays and hours before.")
        if abs(days_in(windows.after) - days_in(windows.before)) > 0.1:
            notes.append("The two ranges differ in length, so their totals do too. The verdict allows for that.")
        if assessment.baseline != windows.before:
            whose = "" if self.figures.result.seat else " for some seats"
            notes.append(
                f"The period before held too few contexts{whose}, so the verdict's baseline reaches back to "
                f"{day_label(assessment.baseline.start.astimezone(self.zone))}."
            )
        if assessment.more_days_needed and windows.moment:
            days = math.ceil(days_in(windows.after) + assessment.more_days_needed)
            notes += [f"Compare again then, with --days {days}."] if days > 7 else []
        return notes
