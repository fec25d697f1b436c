"""What a reader must know to trust the weekly report's figures: what is missing, unpriced or restated."""

from collections import Counter
from dataclasses import dataclass, replace

from seatmeter.reports.costs.gaps import Gap
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label
from seatmeter.reports.weekly.figures import Report

_MOST_ALERTS = 3
_WORTH_TELLING = 0.01
_MISSING = {
    "unpriced_model": ("step", " with no price"),
    "skipped_lines": ("damaged line", ""),
    "unreadable_file": ("unreadable file", ""),
    "subagent_without_transcript": ("subagent run", " with no transcript"),
    "agent_without_trace": ("subagent run", " with no transcript"),
}


@dataclass(frozen=True)
class Caveats:
    """`alerts` stand above the headline, and `basis` under it. The rest is small print at the foot."""

    report: Report
    is_corrected: bool

    @property
    def alerts(self) -> list[str]:
        report, alerts = self.report, []
        if self.is_corrected:
            alerts.append("This replaces the earlier mail for this week. Work that was missing from it has come in.")
        for gaps, which in ((report.unseen, "This week"), (report.unseen_before, report.earlier_week)):
            gaps = gaps if self._lacks_too_much else []
            said = [gap.text for gap in gaps[:_MOST_ALERTS]]
            if gaps[_MOST_ALERTS:]:
                said.append(f"The PDF lists {words.count(len(gaps) - _MOST_ALERTS, 'more gap')}.")
            alerts += [" ".join([*said, f"{words.capitalised(which)} is incomplete."])] if said else []
        if not report.comparison.team.is_priced:
            alerts.append(self._unpriced)
        return alerts

    @property
    def basis(self) -> list[str]:
        """What is compared, where that is not the whole team and the week before as it was mailed. None is a fault."""
        report, said = self.report, []
        if report.is_narrowed:
            said.append(f"{report.left_out.sentence('weeks', report.zone)}{self._with_the_rest}")
        if report.weeks_back > 1 and report.comparison.team.before.steps:
            said.append(f"No work was recorded in the week before, so this is set against {report.earlier_week}.")
        if self.short_history:
            said.append(self.short_history)
        elif report.left_out and not (report.is_narrowed or self._lacks_too_much):
            said += [gap.text for gap in [*report.unseen, *report.unseen_before][:_MOST_ALERTS]]
        return [*said, *(late.text for late in report.restatements)]

    @property
    def _lacks_too_much(self) -> bool:
        """Records that begin late are no fault, as long as they hold all of this week or begin in it."""
        report = self.report
        begins_late = all(gap.kind == "before_first_sync" for gap in report.unseen_before)
        return not report.is_narrowed and not (begins_late and (report.is_first_week or not report.unseen))

    @property
    def _with_the_rest(self) -> str:
        """The sections below the causes hold all the work that is known, so this gives their total."""
        report = self.report
        totals = report.comparison.team.after, report.shown.team.after
        whole, shown = (words.usd(total.cost_usd, report.shown.decimals) for total in totals)
        if whole == shown:
            return ""
        return f" With the work that is known from there, the week cost {'at least ' * bool(report.unseen)}{whole}."

    @property
    def _unpriced(self) -> str:
        models = self.report.comparison.breakdown.by("model")
        names = [words.clipped(name, 40) for name, *sides in models if any(side.unpriced_steps for side in sides)]
        return f"{words.listed(names)} {'have' if names[1:] else 'has'} no price. {self.report.price_remedy}"

    @property
    def short_history(self) -> str | None:
        """Says so where the records begin well inside the week before."""
        first = self.report.first_step_at
        if not first or not self.report.has_short_history:
            return None
        local = first.astimezone(self.report.zone)
        return f"The records begin on {local:%A}, {day_label(local)}, so {self.report.earlier_week} may not be whole."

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
            return [replace(gap, text=text if text == gap.text else words.capitalised(text)) for gap, text in texts]
        return gaps

    @property
    def _not_counted(self) -> str:
        """The mail's few words on what else is missing."""
        counts: Counter[tuple[str, str]] = Counter()
        for gap in self.report.gaps:
            counts[_MISSING[gap.kind]] += gap.count
        runs = _MISSING["subagent_without_transcript"]
        usd = sum(gap.estimated_usd or 0 for gap in self.report.gaps)
        # The PDF lists runs that are too cheap to matter here.
        if 0 < usd < _WORTH_TELLING * self.report.comparison.team.after.cost_usd:
            del counts[runs]
        worth = {runs: f" (roughly {words.rough_usd(usd)})"} if usd else {}
        said = [words.count(count, key[0]) + key[1] + worth.get(key, "") for key, count in counts.items() if count]
        return f"Not counted: {words.listed(said, 9)}." if said else ""

    @property
    def small_print(self) -> str:
        total = self.report.comparison.team.after
        few_unpriced = total.unpriced_steps and is_priced_enough(total.steps, total.unpriced_steps)
        unlogged, notes = self.report.unlogged, self.notes
        if unlogged.sentence(total.cost_usd):
            what = "mostly output" if unlogged.placeholder_usd > unlogged.client_usd else "mostly side calls"
            notes[0] = f"An estimated {words.rough_usd(unlogged.usd)} more was used but not logged, {what}."
        return " ".join(filter(None, [*notes, self._not_counted, self._unpriced if few_unpriced else ""]))
