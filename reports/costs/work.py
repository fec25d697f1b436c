"""What the money bought: commits, pull requests and queue items, and the cost of each branch and skill."""

import statistics
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, Literal, NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.queue import Queue, queue_in
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.periods import Period, shift

_EARLIER_WEEKS = 4
# With fewer commits, pull requests or queue items than this, their cost is not set against that of another period.
FEWEST_TO_COMPARE = 5
# Reading the queue takes a pass over the steps, so a caller with many sets of seats keeps what was read.
QueueReader = Callable[[Connection, Period], Queue]


@dataclass(frozen=True)
class PullRequest:
    """`seat` opened it. The branch and the cost are None if it is known only from a main branch."""

    pull_request: str
    repository: str
    branch: str | None
    seat: str
    opened_at: datetime
    steps: int
    unpriced_steps: int
    cost_usd: float | None


@dataclass(frozen=True)
class Work:
    """A period's pull requests are those opened in it, dearest first, at what their branches had cost by its end."""

    commits: int
    pull_requests: list[PullRequest]
    queue: Queue

    @property
    def pull_request_costs(self) -> list[float]:
        return _costs(self.pull_requests)

    def as_json(self, earlier: "EarlierCosts") -> dict[str, Any]:
        return {
            "commits": self.commits,
            "pull_requests": self.pull_requests,
            "median_pull_request_usd": _median(self.pull_request_costs),
            "earlier_pull_requests": len(earlier.pull_requests),
            "earlier_median_pull_request_usd": _median(earlier.pull_requests),
            "queue_items": self.queue.items,
            "median_queue_item_usd": _median(self.queue.item_costs),
            "earlier_queue_items": len(earlier.queue_items),
            "earlier_median_queue_item_usd": _median(earlier.queue_items),
            "chains": self.queue.chains,
            "usual_chain": [seat._asdict() for seat in self.queue.usual_chain.seats],
        }


class EarlierCosts(NamedTuple):
    """What each pull request and each queue item of the four weeks before a period cost."""

    pull_requests: list[float]
    queue_items: list[float]


@dataclass(frozen=True)
class NamedCost:
    """A skill has no repository."""

    name: str
    repository: str | None
    steps: int
    unpriced_steps: int
    cost_usd: float


def work_in(
    db: Connection, period: Period, seats: Collection[str] | None = None, read_queue: QueueReader = queue_in
) -> Work:
    """With `seats`, it is what those made and opened, at what those spent on it."""
    by_seat = db.execute("select seat, count(*) from commits(%s, %s) group by seat", [period.start, period.end])
    return Work(
        sum(commits for seat, commits in by_seat if seats is None or seat in seats),
        _pull_requests(db, period, seats),
        read_queue(db, period).of_seats(seats),
    )


def earlier_costs(
    db: Connection,
    work: Work,
    period: Period,
    zone: tzinfo,
    seats: Collection[str] | None = None,
    read_queue: QueueReader = queue_in,
) -> EarlierCosts:
    """Each counts as it stood at the end of its own week, as this period's do. Only what `work` has too is read."""
    mondays = [shift(period.start, -7 * weeks, zone) for weeks in range(_EARLIER_WEEKS + 1)]
    weeks = list(map(Period, mondays[1:], mondays))
    return EarlierCosts(
        _costs([found for week in weeks if work.pull_requests for found in _pull_requests(db, week, seats)]),
        [usd for week in weeks if work.queue.items for usd in read_queue(db, week).of_seats(seats).item_costs],
    )


def cost_by(db: Connection, period: Period, dimension: Literal["branch", "skill"]) -> list[NamedCost]:
    """The dearest first."""
    return summed_by_name(cost_by_seat(db, period, dimension))


def cost_by_seat(db: Connection, period: Period, dimension: Literal["branch", "skill"]) -> list[Any]:
    return db.execute(sql_file(f"reports/cost_by_{dimension}"), vars(period)).fetchall()


def summed_by_name(rows: Iterable[Any]) -> list[NamedCost]:
    """`rows` are those of cost_by_seat(). The dearest first."""
    parts = defaultdict(list)
    for row in rows:
        parts[row.name, row.repository].append((row.steps, row.unpriced_steps, row.cost_usd))
    costs = [NamedCost(*key, *map(sum, zip(*each, strict=True))) for key, each in sorted(parts.items())]
    return sorted(costs, key=lambda cost: -round(cost.cost_usd, 6))


def _pull_requests(db: Connection, period: Period, seats: Collection[str] | None) -> list[PullRequest]:
    rows = db.execute(
        "select * from pull_requests(%s, %s, %s) order by round(cost_usd::numeric, 6) desc nulls last, pull_request",
        [period.start, period.end, None if seats is None else list(seats)],
    )
    return [PullRequest(**row._asdict()) for row in rows if seats is None or row.seat in seats]


def _costs(pull_requests: list[PullRequest]) -> list[float]:
    return [
        found.cost_usd
        for found in pull_requests
        if found.cost_usd is not None and is_priced_enough(found.steps, found.unpriced_steps)
    ]


def _median(costs: list[float]) -> float | None:
    return statistics.median(costs) if costs else None
