"""One part of a PDF."""

from collections.abc import Sequence
from dataclasses import dataclass

from seatmeter.reports.layout.table import Table


@dataclass(frozen=True)
class Section:
    """Shown in this order. A section with neither a chart nor a table is a remark."""

    title: str = ""
    text: str = ""
    # Each is a term and what is said of it.
    lines: Sequence[tuple[str, str]] = ()
    chart: str = ""
    table: Table | None = None
    note: str = ""
