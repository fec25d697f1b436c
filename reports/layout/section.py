"""One part of a PDF."""

from dataclasses import dataclass

from seatmeter.reports.layout.table import Table


@dataclass(frozen=True)
class Section:
    """Shown in this order. A section with neither a chart nor a table is a remark."""

    title: str = ""
    text: str = ""
    chart: str = ""
    table: Table | None = None
    note: str = ""
