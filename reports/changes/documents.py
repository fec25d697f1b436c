"""A comparison as a PDF and as a mail."""

from datetime import tzinfo

from reports.changes.before_after import BeforeAfter
from reports.changes.chart import interval_charts
from reports.changes.tables import tables
from reports.letter import Letter, letter
from reports.render import pdf

PDF_NAME = "compare.pdf"

_SEATS_IN_THE_PDF = 16
_SEATS_IN_THE_MAIL = 8


def as_pdf(figures: BeforeAfter, zone: tzinfo) -> bytes:
    laid = tables(figures, zone, _SEATS_IN_THE_PDF)
    drawn = interval_charts([row.estimate for row in laid.verdicts])
    return pdf("pdf/compare.html", figures=figures, tables=laid, drawn=drawn, zone=zone)


def as_letter(figures: BeforeAfter, document: bytes, zone: tzinfo) -> Letter:
    laid, waterfall = tables(figures, zone, _SEATS_IN_THE_MAIL), figures.comparison.waterfall()
    attachments = {PDF_NAME: document}
    return letter(laid.subject, "mail/compare", attachments, figures=figures, tables=laid, waterfall=waterfall)
