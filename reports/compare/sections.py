"""The sections of a comparison, and what the weekly report says of a logged change."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import tzinfo

from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.follow_up import FollowUp
from seatmeter.reports.compare.noticed.sentences import alike, told
from seatmeter.reports.compare.result import ChangeResult
from seatmeter.reports.compare.story import CompareStory
from seatmeter.reports.compare.tables import seats_table, totals_table, verdicts_table
from seatmeter.reports.costs.gaps import gaps_section, list_prices
from seatmeter.reports.costs.step_tables import step_for_step
from seatmeter.reports.costs.waterfall import by_size
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Alert, Block, Bullets, Causes, Footer, Headline, Lede, Note
from seatmeter.reports.layout.section import (
    BRIEF,
    EVERYWHERE,
    FULL,
    MAIL,
    PDF,
    TERMINAL,
    Medium,
    Section,
    sentences,
    shown_in,
)

_METHOD = (
    "Cost per working step is all cost, idle wake-ups included, over the steps of wake-ups that were not idle. "
    "Both periods use the later prices and, for several seats, the same mix of them. A verdict needs a change of 10% "
    "or more, an interval that excludes zero, and five contexts or compaction cycles on each side. Where that leaves "
    "one seat unclear, steps with as much history are matched, and may decide. A verdict says what has "
    "happened since, and not why; about one seat in twenty gets one by chance. All other figures are at the API list "
    "prices of their day."
)


def compare_sections(figures: BeforeAfter, story: CompareStory, medium: Medium) -> list[Section]:
    result, comparison = figures.result, figures.result.comparison
    moved, gaps = _also_moved(result), [gap.text for gap in figures.gaps]
    opening: list[Block] = [*map(Alert, story.alerts), Headline(story.headline, story.dates)]
    lede = Lede(sentences(story.verdict, story.next_step))
    in_brief = _arithmetic(result, story.zone, 1, in_full=False) if medium is BRIEF else []
    has_steps = bool(comparison.seats)
    return shown_in(
        medium,
        (MAIL, lambda: Section("", *opening, lede)),
        (PDF, lambda: Section("", *opening, lede, Note(sentences(*story.notes)))),
        (TERMINAL, lambda: Section("", Headline(story.headline), story.periods and f"{story.periods}.")),
        (TERMINAL, lambda: Section("", sentences(*story.alerts, *([lede] if has_steps else story.notes), *in_brief))),
        (FULL | MAIL | PDF, lambda: Section("What changed", *_arithmetic(result, story.zone, 6))),
        (EVERYWHERE, lambda: Section("", totals_table(result, medium in FULL | PDF)) if has_steps else None),
        (PDF, lambda: Section("What else moved", Bullets(moved))),
        (EVERYWHERE, lambda: _causes(story, medium)),
        (BRIEF, lambda: Section("", sentences(*story.notes, *moved[:1], _more(figures))) if has_steps else None),
        (FULL, lambda: Section("", sentences(*story.notes)) if has_steps else None),
        (MAIL, lambda: Section("What else moved", sentences(*moved[:12]))),
        (FULL, lambda: [Section("What else moved", Bullets(moved)), Section("Missing from the data", Bullets(gaps))]),
        (MAIL, lambda: _verdicts(figures)),
        (FULL | PDF, lambda: _each_seat(figures, story, medium)),
        (FULL, lambda: [Section("", table.without("A step", "A step before")) for table in step_for_step(comparison)]),
        (PDF, lambda: [Section("", table) for table in step_for_step(comparison)]),
        (PDF, lambda: gaps_section(figures.gaps)),
        (PDF, lambda: Section("", Note(f"{_METHOD} Times are in {story.zone}."))),
        (MAIL, lambda: Section("", Footer([*story.notes, *gaps[:3], list_prices(medium)]))),
    )


def changes_in_brief(changes: Sequence[FollowUp]) -> list[Section]:
    return [Section(first.headline, first.for_the_mail, _others(changes[1:], 3)) for first in changes[:1]]


def changes_in_full(changes: Sequence[FollowUp], zone: tzinfo) -> list[Section]:
    sections = []
    for number, change in enumerate(changes[:3], 1):
        result = change.result
        periods = f"{result.windows.after.label(zone)} against {result.assessment.baseline.label(zone)}"
        note = Note(f"{change.small_print} {periods}: `{change.command}`")
        sections.append(
            Section(
                change.headline,
                sentences(result.sentence, *_arithmetic(result, zone, 1, in_full=False)),
                note,
                _others(changes[3:], 12) if number == 3 else None,
            )
        )
    return sections


def _arithmetic(result: ChangeResult, zone: tzinfo, most: int, in_full: bool = True) -> list[str]:
    return [told(group, zone, in_full=in_full) for group in alike(result.noticed)[:most]]


def _also_moved(result: ChangeResult) -> list[str]:
    """Without what is told as a noticed change."""
    noticed = {change.kind for change in result.noticed}
    return [each.text for each in result.also_moved if each.kind not in noticed]


def _others(changes: Sequence[FollowUp], most: int) -> Note | None:
    return Note(f"Your other changes: {words.listed([each.brief for each in changes], most)}.") if changes else None


def _causes(story: CompareStory, medium: Medium) -> Section | None:
    title, bars = "Why the cost moved", story.waterfall(3 if medium is BRIEF else 7)
    if medium is PDF:
        return Section(f"{title} for {words.clipped(story.result.seat)}" if story.result.seat else title, Causes(bars))
    if medium in MAIL:
        return Section(f"{title}, from {bars[0].amount}", Causes(by_size(bars))) if bars else None
    bars = [replace(bar, detail="") if bar.detail in story.verdict else bar for bar in bars]
    return Section(title, Causes(bars if medium is FULL else by_size(bars)))


def _more(figures: BeforeAfter) -> str:
    moved = [*_also_moved(figures.result)[1:], *alike(figures.result.noticed)[1:]]
    more = ["each seat"] if figures.seats[1:] else ["more figures"]
    more += [f"{words.count(len(moved), 'more thing')} that moved"] if moved else []
    more += ["what is missing from the data"] if figures.gaps else []
    return f"--details shows {words.listed(more)}."


def _verdicts(figures: BeforeAfter) -> Section | None:
    table = verdicts_table(figures, 8).without("Before", "After", "95% interval", "A week")
    return Section("", table) if table.rows[1:] else None


def _each_seat(figures: BeforeAfter, story: CompareStory, medium: Medium) -> list[Section]:
    comparison, is_pdf, sections = figures.result.comparison, medium is PDF, []
    most = 16 if is_pdf else 12
    if figures.seats[1:]:
        verdicts = verdicts_table(figures, most, with_charts=is_pdf)
        sections += [
            Section("", verdicts if is_pdf else verdicts.without("A week")),
            Section("", seats_table(figures, most)),
        ]
    if story.can_explain and comparison.seats[1:]:
        sections.append(Section("Why each seat's cost moved", comparison.seat_bridges(10 if is_pdf else most)))
    return sections
