"""A comparison in the terminal, as JSON or CSV, as a PDF and as a mail."""

from datetime import tzinfo
from functools import partial
from typing import Any

from seatmeter.letter import Letter
from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.result import PER_UNIT
from seatmeter.reports.compare.sections import compare_sections
from seatmeter.reports.compare.story import CompareStory
from seatmeter.reports.costs.pairs import Pair
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.printer import print_pdf
from seatmeter.reports.layout.render import as_letter, as_pages
from seatmeter.reports.layout.section import BRIEF, FULL, PDF
from seatmeter.reports.layout.text import as_text

PDF_NAME = "compare.pdf"


def print_before_after(figures: BeforeAfter, format: str, with_details: bool, zone: tzinfo) -> None:
    team = _csv_row(None, figures.result.comparison.team, figures.result.assessment)
    rows = [] if figures.result.seat else [team]
    rows += [_csv_row(seat.pair.name, seat.pair, seat.assessment) for seat in figures.seats]

    def terminal() -> None:
        print(as_text(compare_sections(figures, CompareStory(figures.result, zone), FULL if with_details else BRIEF)))

    print_as(format, zone, terminal=terminal, columns=list(team), rows=rows, document=figures)


def compare_pdf(figures: BeforeAfter, zone: tzinfo) -> bytes:
    story = CompareStory(figures.result, zone)
    return print_pdf(as_pages(story.dates, compare_sections(figures, story, PDF)))


def compare_letter(figures: BeforeAfter, pdf: bytes, zone: tzinfo) -> Letter:
    story = CompareStory(figures.result, zone)
    return as_letter(
        story.subject, partial(compare_sections, figures, story), [*story.alerts, story.verdict], {PDF_NAME: pdf}
    )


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
