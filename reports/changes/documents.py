"""A comparison as a PDF and as a mail."""

from datetime import tzinfo
from typing import Any

from reports.changes.before_after import BeforeAfter
from reports.changes.tables import tables
from reports.letter import Letter, letter
from reports.render import pdf

PDF_NAME = "compare.pdf"

_SEATS_IN_THE_PDF = 16
_SEATS_IN_THE_MAIL = 8


def as_pdf(figures: BeforeAfter, zone: tzinfo) -> bytes:
    return pdf("pdf/compare.html", **_context(figures, zone, _SEATS_IN_THE_PDF))


def as_letter(figures: BeforeAfter, document: bytes, zone: tzinfo) -> Letter:
    context = _context(figures, zone, _SEATS_IN_THE_MAIL)
    return letter(context["tables"].subject, "mail/compare", {PDF_NAME: document}, **context)


def _context(figures: BeforeAfter, zone: tzinfo, most_seats: int) -> dict[str, Any]:
    return {"figures": figures, "tables": tables(figures, zone, most_seats), "zone": zone}
