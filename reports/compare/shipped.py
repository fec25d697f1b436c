"""What each period shipped, and at what cost. Cheaper steps that ship less are no gain."""

from collections.abc import Collection
from dataclasses import dataclass

from seatmeter.db.database import Connection
from seatmeter.reports.compare.verdict import Move
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.work import FEWEST_TO_COMPARE, work_in
from seatmeter.reports.layout.words import ratio


@dataclass(frozen=True)
class Shipped:
    """A cost is the period's whole cost over the count, so work that shipped nothing is in it too.

    Small counts, and their costs, have no `change`.
    """

    commits: Move
    pull_requests: Move
    chains: Move
    cost_per_commit: Move
    cost_per_pull_request: Move
    cost_per_chain: Move


def read_shipped(db: Connection, comparison: Comparison, seats: Collection[str] | None, is_seen: bool) -> Shipped:
    before, after = (work_in(db, period, seats) for period in (comparison.before, comparison.after))
    team = comparison.team

    def count(earlier: int, later: int) -> Move:
        return Move.of(earlier, later) if is_seen and min(earlier, later) >= FEWEST_TO_COMPARE else Move(earlier, later)

    def cost_of(counts: Move) -> Move:
        if not team.is_priced or not is_seen:
            return Move()
        each = ratio(team.before.cost_usd, counts.before or 0), ratio(team.after.cost_usd, counts.after or 0)
        return Move(*each) if counts.change is None else Move.of(*each)

    counts = (
        count(before.commits, after.commits),
        count(len(before.pull_requests), len(after.pull_requests)),
        count(before.queue.chains, after.queue.chains),
    )
    return Shipped(*counts, *map(cost_of, counts))
