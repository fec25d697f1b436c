"""A comparison as a PDF and as a mail."""

from dataclasses import replace
from datetime import tzinfo

from seatmeter.letter import Letter
from seatmeter.reports.compare.figures import BeforeAfter
from seatmeter.reports.compare.story import CompareStory
from seatmeter.reports.compare.tables import seats_table, totals_table, verdicts_table
from seatmeter.reports.costs.step_tables import step_for_step
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.render import pdf

PDF_NAME = "compare.pdf"

_SEATS_IN_THE_PDF = 16
_SEATS_IN_THE_MAIL = 8


def as_pdf(figures: BeforeAfter, zone: tzinfo) -> bytes:
    return pdf(
        "compare/templates/pdf.html",
        figures=figures,
        story=CompareStory(figures.result, zone),
        totals=totals_table(figures.result, with_details=True),
        step_tables=step_for_step(figures.result.comparison),
        verdicts=verdicts_table(figures, _SEATS_IN_THE_PDF, with_charts=True),
        seats=seats_table(figures, _SEATS_IN_THE_PDF),
        zone=zone,
    )


def as_letter(figures: BeforeAfter, document: bytes, zone: tzinfo) -> Letter:
    story = CompareStory(figures.result, zone)
    mail = letter(
        story.subject,
        "compare/templates/mail",
        {PDF_NAME: document},
        figures=figures,
        story=story,
        totals=totals_table(figures.result, with_details=False),
        verdicts=verdicts_table(figures, _SEATS_IN_THE_MAIL).without("Before", "After", "95% interval", "A week"),
        waterfall=story.waterfall(),
    )
    return replace(mail, lines=[*story.alerts, story.verdict])
