"""The later sections of the weekly PDF. One that holds under 2% of the week, or one row, is a sentence or left out."""

from collections.abc import Sequence
from dataclasses import dataclass

from seatmeter.reports.costs.activities import CHORES, chores_table
from seatmeter.reports.costs.breakdown import Slice
from seatmeter.reports.costs.step_tables import step_for_step
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Note
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.weekly.carried import dearest_pieces
from seatmeter.reports.weekly.figures import Report

_WORTH_A_SECTION = 0.02
_FEWEST_STEPS_TO_SLICE = 200
_MOST_ROWS = 5
_TOKEN_KINDS = {
    "cache_read": "Reading history",
    "cache_write": "Writing to the cache",
    "output": "Output",
    "input": "Uncached input",
}
_REBUILD_CAUSES = {
    "expired": "It expired in a pause",
    "model_changed": "The model changed",
    "effort_changed": "The effort changed",
    "tools_changed": "The tools changed",
    "system_changed": "The system prompt changed",
    "messages_changed": "Earlier messages changed",
    "upgraded": "The client was upgraded",
    "unknown": "The transcript does not say",
}


@dataclass(frozen=True)
class Details:
    report: Report

    def halves(self, in_full: bool) -> list[Section | None]:
        """The sections that are half a page wide. The tables by kind, position and size are only given in full."""
        steps = [Section("", table.without("Steps before")) for table in step_for_step(self.report.comparison)]
        if not in_full or self.report.comparison.team.after.steps < _FEWEST_STEPS_TO_SLICE:
            steps = []
        return [
            dearest_pieces(self.report),
            self._token_kinds(),
            *steps,
            self._chores(),
            self._rebuilds(),
            self._idle(),
            self._subagents(),
        ]

    def what_if(self) -> Section | None:
        what_if = self.report.advice.what_if
        rows = [
            [saving.title, saving.seat, self._usd(saving.usd), words.percent(saving.share)]
            for saving in what_if.for_the_report
        ]
        if len(rows) < 2:
            said = [f"It would have saved {usd}, or {share} of the week." for _, _, usd, share in rows]
            return Section(what_if.title, said[0], Note(" ".join(what_if.assumptions))) if said else None
        table = Table(["The same steps, replayed with", "Most of it", "Would save", "Share"], rows, 2)
        return Section(what_if.title, table.without_empty_columns(), Note(" ".join(what_if.assumptions)))

    def _usd(self, usd: float) -> str:
        return words.spent(usd, self.report.comparison.decimals)

    def _share(self, usd: float) -> float:
        return words.ratio(usd, self.report.comparison.team.after.cost_usd) or 0

    def _is_worth_a_section(self, usd: float) -> bool:
        return usd >= 1 and self._share(usd) >= _WORTH_A_SECTION

    def _token_kinds(self) -> Section | None:
        """Placeholder output is shown with its estimate, as a row that is not in the total."""
        team, estimate = self.report.comparison.team, self.report.unlogged
        if not team.after.cost_usd:
            return None
        usd = [getattr(team.after, f"{kind}_usd") for kind in _TOKEN_KINDS]
        costs = words.rounded_to_sum(usd, team.after.cost_usd, self.report.comparison.decimals)
        names = _TOKEN_KINDS | ({"output": "Output, as far as logged"} if team.after.has_placeholders else {})
        rows = [
            [
                name,
                words.tokens(getattr(team.after, f"{kind}_tokens")),
                self._usd(cost or exact),
                self._usd(getattr(team.before, f"{kind}_usd")) if team.before.cost_usd else "",
            ]
            for (kind, name), cost, exact in zip(names.items(), costs, usd, strict=True)
        ]
        note = ""
        if team.after.has_placeholders and (more := estimate.placeholder_usd):
            share = (team.after.output_usd + more) / (team.after.cost_usd + more)
            note = f"With an estimate for what was not logged, output was about {words.percent(share)} of the cost."
        largest = max(usd)
        return Section(
            f"{[*names.values()][usd.index(largest)]} was {words.percent(self._share(largest))} of the cost",
            Table(["Tokens for", "Tokens", "Cost", "Before"], rows, muted=["Before"]).without_empty_columns(),
            Note(note),
        )

    def effort(self) -> Section | None:
        return Section("Would lower effort help?", self.report.advice.effort) if self.report.advice.effort else None

    def _chores(self) -> Section | None:
        comparison = self.report.comparison
        usd = sum(part.after.cost_usd for part in comparison.breakdown.by("activity") if part.name in CHORES)
        table = chores_table(comparison.breakdown, comparison.decimals)
        if not self._is_worth_a_section(usd) or len(table.rows) < 2:
            return None
        note = Note("Each of these steps re-read the whole history to do one small thing.")
        return Section(f"Chores took {words.percent(self._share(usd))}", table, note)

    def _rebuilds(self) -> Section | None:
        comparison = self.report.comparison
        causes = [cause for cause in comparison.breakdown.by("rebuild_cause") if cause.after.steps]
        total = Slice.sum_of("", causes).after
        if not self._is_worth_a_section(total.rebuild_usd):
            return None
        title = f"Rebuilding the cache cost {self._usd(total.rebuild_usd)} extra"
        note = "A rebuild pays again for history that the cache had lost."
        if len(causes) == 1:
            why = _REBUILD_CAUSES.get(causes[0].name, causes[0].name)
            why += " why" * (causes[0].name == "unknown")
            return Section(
                title,
                f"The cache was lost {'once' if total.steps == 1 else f'{total.steps:,} times'}. {why}.",
                Note(note),
            )
        rows = [
            [
                _REBUILD_CAUSES.get(name, name),
                words.number(after.steps),
                self._usd(after.rebuild_usd),
                self._usd(before.rebuild_usd) if before.steps else "–",
            ]
            for name, before, after in with_others(causes, _MOST_ROWS, Slice.sum_of)
        ]
        table = Table(["Why it was lost", "Times", "Extra", "Before"], rows, muted=["Before"])
        return Section(title, table.without_empty_columns(), Note(note))

    def _idle(self) -> Section | None:
        comparison = self.report.comparison
        seats = [Slice.sum_of(seat.name, comparison.breakdown.by("trigger", seat.members)) for seat in comparison.seats]
        total = Slice.sum_of("", seats).after
        if not self._is_worth_a_section(total.idle_usd):
            return None
        title = f"{words.count(total.idle_wake_ups, 'idle wake-up')} cost {self._usd(total.idle_usd)}"
        note = "In an idle wake-up a seat re-reads its history and only polls or acknowledges."
        seats = sorted((seat for seat in seats if seat.after.idle_usd), key=lambda seat: -seat.after.idle_usd)
        if len(seats) == 1:
            return Section(title, "" if self.report.is_alone else f"All were {seats[0].name}'s.", Note(note))
        rows = [
            [
                name,
                words.number(after.wake_ups),
                words.number(after.idle_wake_ups),
                self._usd(after.idle_usd),
                self._usd(before.idle_usd) if before.idle_usd else "–",
            ]
            for name, before, after in with_others(seats, _MOST_ROWS, Slice.sum_of)
        ]
        table = Table(["Seat", "Wake-ups", "Idle", "Cost", "Before"], rows, muted=["Before"])
        return Section(title, table.without_empty_columns(), Note(note))

    def _subagents(self) -> Section | None:
        subagents = self.report.subagents
        types = [row for row in subagents.types if row.cost_usd]
        if not self._is_worth_a_section(subagents.cost_usd):
            return None
        runs = [(row.agent_type, row.runs - row.reported_only_runs, row.cost_usd) for row in types]
        title = f"{words.count(_sum_of('', runs)[1], 'subagent run')} cost {self._usd(subagents.cost_usd)}"
        note = ""
        if self._share(again := sum(row.repeated_boot_usd or 0 for row in subagents.fan_outs)) >= 0.01:
            note = f"Subagents that ran side by side paid {self._usd(again)} to repeat the same start-up."
        if len(types) == 1:
            return Section(title, f"All were of the type {types[0].agent_type}.", Note(note))
        boots = {row.agent_type: [words.tokens(row.boot_tokens), words.percent(row.boot_share)] for row in types}
        rows = [
            [words.clipped(name, 24), words.number(count), self._usd(cost), *boots.get(name, ["", ""])]
            for name, count, cost in with_others(runs, _MOST_ROWS, _sum_of)
        ]
        return Section(title, Table(["Type", "Runs", "Cost", "Boot tokens", "Boot share"], rows), Note(note))


def _sum_of(name: str, rows: Sequence[tuple[str, int, float]]) -> tuple[str, int, float]:
    return name, sum(count for _, count, _ in rows), sum(usd for _, _, usd in rows)
