"""A made-up team, written as real transcript files by a generator that knows their true totals."""

from seatmeter.demo.team import write_team
from seatmeter.demo.truth import Change, Step, Totals, Truth

__all__ = ["Change", "Step", "Totals", "Truth", "write_team"]
