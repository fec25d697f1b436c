"""A comparison as a PDF and as a mail."""

from datetime import tzinfo

from seatmeter.letter import Letter
from seatmeter.reports.compare.before_after import BeforeAfter
from seatmeter.reports.compare.chart import interval_charts
from seatmeter.reports.compare.tables import tables
from seatmeter.reports.layout.mail import letter
from seatmeter.reports.layout.render import pdf

PDF_NAME = "compare.pdf"

_SEATS_IN_THE_PDF = 16
_SEATS_IN_THE_MAIL = 8


def as_pdf(figures: BeforeAfter, zone: tzinfo) -> bytes:
    shown = tables(figures, zone, _SEATS_IN_THE_PDF)
    drawn = interval_charts([row.estimate for row in shown.verdicts])
    return pdf("compare/templates/pdf.html", figures=figures, tables=shown, drawn=drawn, zone=zone)


def as_letter(figures: BeforeAfter, document: bytes, zone: tzinfo) -> Letter:
    shown, waterfall = tables(figures, zone, _SEATS_IN_THE_MAIL), figures.comparison.waterfall()
    attachments = {PDF_NAME: document}
    return letter(
        shown.subject, "compare/templates/mail", attachments, figures=figures, tables=shown, waterfall=waterfall
    )
