"""The answer of `allowance`, in each format."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from pathlib import Path
from typing import Any

from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.layout.export import to_json
from seatmeter.reports.layout.files import write_files
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.terminal import say, show_table

_COLUMNS = ("account", "window_start", "window_end", "by", "name", "seat", "steps", "cost_usd", "percent")


def write_audits(audits: Sequence[Audit], folder: Path, zone: tzinfo) -> None:
    from seatmeter.reports.layout.render import pdf

    page = pdf("allowance/templates/pdf.html", allowance=audits, zone=zone)
    write_files(folder, {"allowance.pdf": page, "allowance.json": to_json({"accounts": audits}, zone)})


def print_audits(audits: Sequence[Audit], format: str, zone: tzinfo) -> None:
    def terminal() -> None:
        for index, audit in enumerate(audits):
            print(end="\n\n" if index else "")
            _print_audit(audit)

    rows = (row for audit in audits for row in _csv_rows(audit))
    print_as(format, zone, terminal=terminal, columns=_COLUMNS, rows=rows, document={"accounts": audits})


def _print_audit(audit: Audit) -> None:
    says = audit.says
    say(f"{says.headline}.")
    for sentence in filter(
        None, [f"{says.outlook} {says.doubt}".strip(), says.pace, says.next_step, *says.limits, *says.gaps]
    ):
        say(sentence)
    print()
    say(says.window)
    for table in audit.tables.all:
        print()
        show_table(table)
    print(end="\n" if says.notes else "")
    for note in says.notes:
        say(note)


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
