"""The answer of `allowance`, in each format."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any

from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.allowance.sections import audit_sections
from seatmeter.reports.layout.export import to_json, write_files
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.printer import print_pdf
from seatmeter.reports.layout.render import as_pages
from seatmeter.reports.layout.section import FULL, PDF
from seatmeter.reports.layout.text import as_text

_COLUMNS = ("account", "window_start", "window_end", "by", "name", "seat", "steps", "cost_usd", "percent")


def write_audits(audits: Sequence[Audit], folder: Path, zone: tzinfo) -> None:
    sections = [section for audit in audits for section in audit_sections(audit, PDF)]
    page = print_pdf(as_pages("Allowance audit", sections, is_dense=True))
    write_files(folder, {"allowance.pdf": page, "allowance.json": to_json({"accounts": audits}, zone)})


def print_audits(audits: Sequence[Audit], format: str, zone: tzinfo) -> None:
    def terminal() -> None:
        print(*(as_text(audit_sections(audit, FULL)) for audit in audits), sep="\n\n\n")

    rows = (row for audit in audits for row in _csv_rows(audit))
    print_as(format, zone, terminal=terminal, columns=_COLUMNS, rows=rows, document={"accounts": audits})


def _csv_rows(audit: Audit) -> Iterator[dict[str, Any]]:
    parts, blank = audit.parts, dict.fromkeys(_COLUMNS)
    blank["account"] = audit.account
    if audit.reset_known:
        blank |= {"window_start": audit.period.start, "window_end": audit.period.end}
    for part in (*parts.seats, *parts.days, *parts.models, *parts.contexts, *parts.hours):
        yield blank | vars(part)
    yield blank | {"by": "unexplained", "percent": audit.unexplained_percent}
    yield blank | {
        "by": "total",
        "steps": parts.steps,
        "cost_usd": parts.cost_usd,
        "percent": audit.used_percent,
    }
