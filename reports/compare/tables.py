"""The words and cells that the terminal, the PDF and the mail share."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, NamedTuple

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.before_after import BeforeAfter
from seatmeter.reports.compare.jackknife import Estimate
from seatmeter.reports.compare.sentences import change_headline, interval
from seatmeter.reports.compare.verdict import Move
from seatmeter.reports.compare.windows import days_in
from seatmeter.reports.costs.comparison import Pair, Work
from seatmeter.reports.layout import words
from seatmeter.reports.periods import day_label

_FIGURES: dict[str, tuple[str, Callable[[Any], str]]] = {
    "cost_usd": ("Cost", words.usd),
    "steps": ("Steps", words.number),
    "cost_per_step": ("Cost a step", words.unit_usd),
    "context_per_step": ("Context a step", words.tokens),
    "cost_per_wake_up": ("Cost a wake-up", words.unit_usd),
    "steps_per_wake_up": ("Steps a wake-up", lambda steps: "–" if steps is None else f"{steps:,.1f}"),
}


class Figure(NamedTuple):
    title: str
    before: str
    after: str
    change: str


class VerdictRow(NamedTuple):
    name: str
    before: str
    after: str
    change: str
    interval: str
    worth: str
    label: str
    estimate: Estimate


@dataclass(frozen=True)
class Tables:
    """`verdicts` opens with the subject of the comparison, and then its control."""

    headline: str
    subject: str
    periods: str
    totals: list[Figure]
    verdicts: list[VerdictRow]
    seats: list[tuple[str, list[Figure]]]
    notes: list[str]


def tables(figures: BeforeAfter, zone: tzinfo, most_seats: int) -> Tables:
    said, windows = figures.outcome, figures.windows
    shown = figures.seats
    pairs = [seat.pair for seat in shown]
    if len(pairs) > most_seats:
        shown, others = shown[: most_seats - 1], pairs[most_seats - 1 :]
        pairs[most_seats - 1 :] = [Pair.sum_of(f"{len(others)} others", others)]
    decimals = figures.comparison.decimals
    return Tables(
        _headline(figures, zone),
        _subject(figures, zone),
        f"{windows.after.label(zone)} against {windows.before.label(zone)}" if days_in(windows.after) else "",
        _totals(figures, decimals),
        [
            _verdict_row(said.seat or "Team", said.assessment),
            *([_verdict_row("Untouched seats", said.control)] if said.control else []),
            *(_verdict_row(_name(s.pair), s.assessment) for s in shown if s.pair.name != said.seat),
        ],
        [(_name(pair), _figures(pair, decimals)) for pair in pairs] if len(pairs) > 1 else [],
        _notes(figures, zone),
    )


def _headline(figures: BeforeAfter, zone: tzinfo) -> str:
    said, day = figures.outcome, day_label(figures.windows.after.start.astimezone(zone))
    if figures.change:
        return change_headline(figures.change, said.label, zone)
    if said.assessment.verdict in ("cheaper", "dearer"):
        return f"{said.seat or 'The team'}: {said.label} {day}"
    return f"{said.seat or 'The team'} since {day}: {said.label}"


def _subject(figures: BeforeAfter, zone: tzinfo) -> str:
    """The verdict comes first, since a mail list cuts a long subject short."""
    if not figures.change:
        return _headline(figures, zone)
    return f"{figures.outcome.label.capitalize()}: “{words.clipped(figures.change.text, 70)}”"


def _name(pair: Pair) -> str:
    return f"{pair.name} ({pair.status})" if pair.status else pair.name


def _totals(figures: BeforeAfter, decimals: int) -> list[Figure]:
    """The figures that each seat has, and the two that the verdict's sentence adds."""

    def figure(title: str, move: Move, shown: Callable[[float | None], str]) -> Figure:
        return Figure(title, shown(move.before), shown(move.after), words.change(move.change))

    assessment = figures.outcome.assessment
    cost, steps, *rest = _figures(figures.comparison.team, decimals)
    working = figure("Working steps", assessment.working_steps, words.number)
    wake_up = figure("Cost a working wake-up", assessment.cost_per_working_wake_up, words.unit_usd)
    return [cost, steps, working, *rest, wake_up]


def _figures(pair: Pair, decimals: int) -> list[Figure]:
    def cell(work: Work, figure: str) -> str:
        if "cost" in figure and work.is_unpriced:
            return "unpriced"
        return words.cost(work, decimals) if figure == "cost_usd" else _FIGURES[figure][1](getattr(work, figure))

    return [
        Figure(title, cell(pair.before, figure), cell(pair.after, figure), words.change(pair.growth(figure)))
        for figure, (title, _) in _FIGURES.items()
    ]


def _verdict_row(name: str, assessment: Assessment) -> VerdictRow:
    cost, worth = assessment.cost_per_working_step, assessment.usd_a_week
    decided = assessment.verdict in ("cheaper", "dearer")
    return VerdictRow(
        name,
        words.unit_usd(cost.before),
        words.unit_usd(cost.after),
        words.change(cost.change),
        interval(assessment),
        words.signed_usd(worth, 0 if abs(worth) >= 5 else 2) if decided and worth else "",
        assessment.verdict.replace("_", " "),
        cost,
    )


def _notes(figures: BeforeAfter, zone: tzinfo) -> list[str]:
    windows, assessment = figures.windows, figures.outcome.assessment
    if not figures.comparison.seats:
        return ["No steps are stored for either period."]
    notes = []
    if windows.running:
        notes.append("The time after is still running, so it is set against the same weekdays and hours before.")
    if abs(days_in(windows.after) - days_in(windows.before)) > 0.1:
        notes.append("The two ranges differ in length, so their totals do too. The verdict allows for that.")
    if assessment.baseline != windows.before:
        whose = "" if figures.outcome.seat else " for some seats"
        notes.append(
            f"The period before held too few contexts{whose}, so the verdict's baseline reaches back to "
            f"{day_label(assessment.baseline.start.astimezone(zone))}."
        )
    if assessment.more_days_needed and windows.moment:
        days = math.ceil(days_in(windows.after) + assessment.more_days_needed)
        notes += [f"Compare again then, with --days {days}."] if days > 7 else []
    return notes
