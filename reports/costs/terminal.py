"""Prints why the cost of two periods differs."""

from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import show_table

_MOST_SEATS = 12


def print_causes(comparison: Comparison, *labels: str) -> None:
    *bars, after = comparison.waterfall(*labels)
    rows = [[bar.label, bar.seats, bar.amount] for bar in bars]
    show_table(Table(["Why it moved", "Most of it", "Cost"], rows, 2, [after.label, "", after.amount]))


def print_bridge(comparison: Comparison, *labels: str) -> None:
    """The team's causes, and then each seat's."""
    print_causes(comparison, *labels)
    if len(comparison.seats) > 1:
        print()
        show_table(comparison.seat_bridges(_MOST_SEATS))
