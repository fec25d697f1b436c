"""What OpenRig's queue items cost, and the chains that hand-offs link them into."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.totals import is_priced_enough
from seatmeter.reports.periods import Period


class ItemShare(NamedTuple):
    """What one seat spent on one item within a period."""

    chain: str
    queue_item: str
    seat: str
    steps: int
    unpriced_steps: int
    cost_usd: float


class SeatInChains(NamedTuple):
    """`chains` are those that the seat took part in, and `cost_usd` is its mean over all the usual ones."""

    seat: str
    chains: int
    cost_usd: float


class UsualChain(NamedTuple):
    """The mean of the middle half by cost of `among` chains, so that the seats add up and no outlier counts."""

    among: int
    chains: int
    seats: list[SeatInChains]


@dataclass(frozen=True)
class Queue:
    shares: list[ItemShare]

    def of_seats(self, seats: Collection[str] | None) -> "Queue":
        return Queue([share for share in self.shares if seats is None or share.seat in seats])

    @property
    def items(self) -> int:
        return len({share.queue_item for share in self.shares})

    @property
    def chains(self) -> int:
        return len({share.chain for share in self.shares})

    @property
    def item_costs(self) -> list[float]:
        """Of those that have a price."""
        return [_cost(shares) for shares in self._priced_by("queue_item")]

    @property
    def usual_chain(self) -> UsualChain:
        """Only chains with a hand-off count. The dearest seat comes first."""
        linked = [shares for shares in self._priced_by("chain") if shares[0].queue_item != shares[-1].queue_item]
        quarter = len(linked) // 4
        usual = sorted(linked, key=_cost)[quarter : len(linked) - quarter]
        took_part = Counter(seat for shares in usual for seat in {share.seat for share in shares})
        seats = [
            SeatInChains(seat, chains, _cost([s for shares in usual for s in shares if s.seat == seat]) / len(usual))
            for seat, chains in took_part.items()
        ]
        return UsualChain(len(linked), len(usual), sorted(seats, key=lambda seat: (-seat.cost_usd, seat.seat)))

    def _priced_by(self, field: str) -> list[list[ItemShare]]:
        groups: dict[str, list[ItemShare]] = defaultdict(list)
        for share in self.shares:
            groups[getattr(share, field)].append(share)
        return [
            shares
            for shares in groups.values()
            if is_priced_enough(sum(s.steps for s in shares), sum(s.unpriced_steps for s in shares))
        ]


def queue_in(db: Connection, period: Period) -> Queue:
    rows = db.execute(sql_file("reports/cost_by_queue_item"), vars(period))
    return Queue([ItemShare(*row) for row in rows])


def _cost(shares: list[ItemShare]) -> float:
    return sum(share.cost_usd for share in shares)
