"""The figures that are slow to work out. A command makes them once, and every section and every reader shares them."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from seatmeter.db.database import Connection
from seatmeter.reports.advice.policies.policy import Parameters, Policy, Remedy
from seatmeter.reports.advice.policies.registry import POLICIES
from seatmeter.reports.advice.what_if import WhatIf, replay
from seatmeter.reports.costs.breakdown import read_breakdown
from seatmeter.reports.costs.comparison import Comparison, compare_costs
from seatmeter.reports.costs.contents import Content, contents_in, pieces_kept
from seatmeter.reports.periods import Period

_REMEDIES = [policy for policy in POLICIES if issubclass(policy, Remedy)]


@dataclass(frozen=True)
class SharedFigures:
    """`remedies_before` replays the earlier period under only those policies that can be findings."""

    comparison: Comparison
    what_if: WhatIf
    remedies_before: WhatIf | None

    def of_seats(self, seats: Collection[str]) -> "SharedFigures":
        """These seats' part, with no new query."""
        return SharedFigures(
            self.comparison.of_seats(seats),
            self.what_if.of_seats(seats),
            self.remedies_before and self.remedies_before.of_seats(seats),
        )


def shared_figures(
    db: Connection, second_db: Connection, before: Period, after: Period, replays_before: bool
) -> SharedFigures:
    """Most of the queries use one core each, so each of two connections to one snapshot takes one period."""
    with ThreadPoolExecutor(1) as aside:
        later = aside.submit(_from_pieces, second_db, after, POLICIES)
        costs = aside.submit(compare_costs, second_db, before, after)
        breakdown = read_breakdown(db, before, after, None)
        contents_before, remedies_before = _from_pieces(db, before, _REMEDIES if replays_before else [])
    contents, what_if = later.result()
    assert what_if
    comparison = replace(costs.result(), breakdown=breakdown, contents_before=contents_before, contents_after=contents)
    return SharedFigures(comparison, what_if, remedies_before)


def _from_pieces(
    db: Connection, period: Period, policies: Sequence[type[Policy]]
) -> tuple[list[Content], WhatIf | None]:
    """All that reads the period's pieces belongs in here."""
    if not policies:
        return contents_in(db, period), None
    with pieces_kept(db, period):
        return contents_in(db, period), replay(db, period, Parameters(), policies=policies)
