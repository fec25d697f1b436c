"""A made-up team, written as real transcript files by a generator that knows their true totals."""

from seatmeter.demo.team import write_team
from seatmeter.demo.truth import TrueChange, TrueStep, TrueTotals, Truth

__all__ = ["TrueChange", "TrueStep", "TrueTotals", "Truth", "write_team"]
