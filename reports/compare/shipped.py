"""What each period shipped, and at what cost. Cheaper steps that ship less are no gain."""

from collections.abc import Collection
from dataclasses import dataclass

from seatmeter.db.database import Connection
from seatmeter.reports.compare.verdict import Move
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.work import work_in
from seatmeter.reports.layout.words import ratio


@dataclass(frozen=True)
class Shipped:
    """A cost is the period's whole cost over the count, so work that shipped nothing is in it too."""

    commits: Move
    pull_requests: Move
    cost_per_commit: Move
    cost_per_pull_request: Move


def read_shipped(db: Connection, comparison: Comparison, seats: Collection[str] | None, is_seen: bool) -> Shipped:
    before, after = (work_in(db, period, seats) for period in (comparison.before, comparison.after))
    team = comparison.team

    def cost_of(counts: Move) -> Move:
        if not team.is_priced or not is_seen:
            return Move()
        return Move.of(ratio(team.before.cost_usd, counts.before or 0), ratio(team.after.cost_usd, counts.after or 0))

    commits, opened = Move(before.commits, after.commits), Move(len(before.pull_requests), len(after.pull_requests))
    counted = [Move.of(counts.before, counts.after) if is_seen else counts for counts in (commits, opened)]
    return Shipped(counted[0], counted[1], cost_of(commits), cost_of(opened))
