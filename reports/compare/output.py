"""What `compare` prints: tables for people, JSON or CSV for programs."""

from datetime import tzinfo
from typing import Any

from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.figures import PER_UNIT, BeforeAfter
from seatmeter.reports.compare.story import CompareStory
from seatmeter.reports.compare.tables import seats_table, totals_table, verdicts_table
from seatmeter.reports.costs.comparison import Pair
from seatmeter.reports.costs.step_tables import step_tables
from seatmeter.reports.costs.terminal import print_bridge
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import heading, say, show_table

_MOST_SEATS = 12


def print_before_after(figures: BeforeAfter, format: str, zone: tzinfo) -> None:
    team = _csv_row(None, figures.comparison.team, figures.result.assessment)
    rows = [] if figures.result.seat else [team]
    rows += [_csv_row(seat.pair.name, seat.pair, seat.assessment) for seat in figures.seats]
    story = CompareStory(figures, zone)
    print_as(format, zone, terminal=lambda: _print_story(story), columns=list(team), rows=rows, document=figures)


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


def _print_story(story: CompareStory) -> None:
    figures = story.figures
    say(f"{story.headline}.")
    if story.periods:
        say(f"{story.periods}.")
    for paragraph in (*story.alerts, story.verdict):
        heading(paragraph)
    for note in story.notes:
        say(note)
    for title, items in (("What else moved", figures.result.also_moved), ("Missing from the data", figures.gaps)):
        if items:
            heading(title)
        for item in items:
            say(item.text, "- ", "  ")
    if not figures.comparison.seats:
        return
    print()
    show_table(totals_table(figures))
    show_table(verdicts_table(figures, _MOST_SEATS).without("A week"))
    if figures.seats[1:]:
        show_table(seats_table(figures, _MOST_SEATS))
    print()
    print_bridge(figures.comparison)
    for grid in step_tables(figures.comparison):
        name, cells = grid.rows[-1]
        rows = [[column, cell.before or "–", cell.after] for column, cell in zip(grid.columns, cells, strict=True)]
        show_table(Table([name, "Before", "After"], rows, title=grid.title))
