"""The answer of `allowance`, in each format."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import Any

from seatmeter.reports.allowance.audit import Audit
from seatmeter.reports.layout.export import print_csv, to_json
from seatmeter.reports.layout.terminal import print_table, say

_COLUMNS = ("account", "window_start", "window_end", "by", "name", "seat", "steps", "cost_usd", "percent")


def audits_json(audits: Sequence[Audit], zone: tzinfo) -> str:
    return to_json({"accounts": audits}, zone)


def print_audits(audits: Sequence[Audit], format: str, zone: tzinfo) -> None:
    if format == "json":
        print(audits_json(audits, zone), end="")
    elif format == "csv":
        print_csv(_COLUMNS, (row for audit in audits for row in _csv_rows(audit)), zone)
    else:
        for index, audit in enumerate(audits):
            print(end="\n\n" if index else "")
            _print_audit(audit)


def _print_audit(audit: Audit) -> None:
    says = audit.says
    say(f"{says.headline}.")
    for sentence in filter(None, [says.outlook, says.pace, *says.gaps]):
        say(sentence)
    print()
    say(f"Window: {says.window}")
    shown = 3 if audit.used_percent is None else 4
    for table in audit.tables.all:
        print()
        titles = [table.title, "Steps", "Cost", "Points"]
        rows = [row.cells[:shown] for row in table.rows]
        print_table(titles[:shown], rows, total=table.total.cells[:shown] if table.total else None)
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
