"""What `compare` prints: tables for people, JSON or CSV for programs."""

from dataclasses import replace
from datetime import tzinfo
from typing import Any

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.result import PER_UNIT
from seatmeter.reports.compare.story import CompareStory
from seatmeter.reports.compare.tables import seats_table, totals_table, verdicts_table
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.costs.step_tables import step_for_step
from seatmeter.reports.costs.terminal import print_waterfall
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.terminal import heading, say, show_table

_MOST_SEATS = 12
_CAUSES_ON_ONE_SCREEN = 3


def print_before_after(figures: BeforeAfter, format: str, with_details: bool, zone: tzinfo) -> None:
    team = _csv_row(None, figures.result.comparison.team, figures.result.assessment)
    rows = [] if figures.result.seat else [team]
    rows += [_csv_row(seat.pair.name, seat.pair, seat.assessment) for seat in figures.seats]
    show = _print_details if with_details else _print_one_screen
    story = CompareStory(figures.result, zone)
    print_as(format, zone, terminal=lambda: show(figures, story), columns=list(team), rows=rows, document=figures)


def _csv_row(seat: str | None, pair: Pair, assessment: Assessment) -> dict[str, Any]:
    return {
        "seat": seat,
        "verdict": assessment.verdict,
        **{f"cost_per_working_step_{name}": v for name, v in assessment.cost_per_working_step._asdict().items()},
        "usd_a_week": assessment.usd_a_week,
        **{
            f"{figure}_{side}": getattr(getattr(pair, side), figure)
            for figure in ("cost_usd", "steps", "unpriced_steps", "wake_ups", *PER_UNIT)
            for side in ("before", "after")
        },
        **{f"bridge_{cause}": usd for cause, usd in vars(pair.bridge).items()},
    }


def _print_verdict(story: CompareStory, with_details: bool) -> None:
    result = story.result
    say(f"{story.headline}.")
    if story.periods:
        say(f"{story.periods}.")
    if not result.comparison.seats:
        return heading(" ".join([*story.alerts, *story.notes]))
    heading(" ".join([*story.alerts, story.verdict, story.next_step]))
    print()
    show_table(totals_table(result, with_details))
    bars = story.waterfall() if with_details else story.waterfall(_CAUSES_ON_ONE_SCREEN)[1:-1]
    if bars:
        heading("Why the cost moved")
        print_waterfall([replace(bar, detail="") if bar.detail in story.verdict else bar for bar in bars])


def _print_one_screen(figures: BeforeAfter, story: CompareStory) -> None:
    _print_verdict(story, with_details=False)
    if figures.result.comparison.seats:
        moved = [each.text for each in figures.result.also_moved]
        more = ["each seat"] if figures.seats[1:] else ["more figures"]
        more += [f"{words.count(len(moved) - 1, 'more thing')} that moved"] if moved[1:] else []
        more += ["what is missing from the data"] if figures.gaps else []
        heading(" ".join([*story.notes, *moved[:1], f"--details shows {words.listed(more)}."]))


def _print_details(figures: BeforeAfter, story: CompareStory) -> None:
    _print_verdict(story, with_details=True)
    comparison = figures.result.comparison
    if comparison.seats and story.notes:
        heading(" ".join(story.notes))
    for title, items in (("What else moved", figures.result.also_moved), ("Missing from the data", figures.gaps)):
        if items:
            heading(title)
        for item in items:
            say(item.text, "- ", "  ")
    if figures.seats[1:]:
        show_table(verdicts_table(figures, _MOST_SEATS).without("A week"))
        show_table(seats_table(figures, _MOST_SEATS))
    if story.can_explain and comparison.seats[1:]:
        heading("Why each seat's cost moved")
        show_table(comparison.seat_bridges(_MOST_SEATS))
    for table in step_for_step(comparison):
        show_table(table.without("A step", "A step before"))
