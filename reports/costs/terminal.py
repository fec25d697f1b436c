"""Prints why the cost of two periods differs."""

from collections.abc import Sequence

from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.waterfall import Bar
from seatmeter.reports.layout.terminal import say, show_table

_MOST_SEATS = 12


def print_waterfall(bars: Sequence[Bar]) -> None:
    room = max(len(bar.amount) for bar in bars) + 2
    for bar in bars:
        say(bar.text, f"{bar.amount:>{room}}  ", " " * (room + 4))


def print_causes(comparison: Comparison) -> None:
    say("Why the cost moved")
    print_waterfall(comparison.waterfall())


def print_bridge(comparison: Comparison) -> None:
    """The team's causes, and then each seat's."""
    print_causes(comparison)
    if len(comparison.seats) > 1:
        print()
        show_table(comparison.seat_bridges(_MOST_SEATS))
