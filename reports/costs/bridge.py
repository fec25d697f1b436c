"""The six parts into which a difference in cost is split."""

import math
from dataclasses import dataclass

from seatmeter.reports.costs.totals import Sums

BRIDGE_TITLES = {
    "steps": "Steps",
    "context": "History",
    "rebuilds": "Rebuilds",
    "new_input": "New input",
    "output": "Output",
    "rates": "Rates",
}


@dataclass(frozen=True)
class Bridge(Sums):
    steps: float = 0
    context: float = 0
    rebuilds: float = 0
    new_input: float = 0
    output: float = 0
    rates: float = 0


def factor_usd(before_usd: float, after_usd: float, before: float, after: float) -> float:
    """The dollars that one factor of a cost added by going from `before` to `after`, as in split_change.sql."""
    if min(before_usd, after_usd, before, after) <= 0:
        return 0
    is_level = math.isclose(before_usd, after_usd, rel_tol=1e-7)
    weight = (before_usd + after_usd) / 2 if is_level else (after_usd - before_usd) / math.log(after_usd / before_usd)
    return weight * math.log(after / before)
