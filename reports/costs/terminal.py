"""Prints why the cost of two periods differs."""

from collections.abc import Sequence

from seatmeter.reports.costs.waterfall import Bar
from seatmeter.reports.layout.terminal import say


def print_waterfall(bars: Sequence[Bar]) -> None:
    room = max(len(bar.amount) for bar in bars) + 2
    for bar in bars:
        say(bar.text, f"{bar.amount:>{room}}  ", " " * (room + 4))
