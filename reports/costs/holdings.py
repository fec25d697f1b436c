"""What single contexts held over time, and what each kind of piece cost in them."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.costs.contents import GROUPS, group_of, piece_name
from seatmeter.reports.periods import Period


class Holding(NamedTuple):
    """What a context held at one step. A large team's pages have 100,000 of these, so `sizes` is a bare array."""

    at: datetime
    sizes: Sequence[float]

    @property
    def tokens(self) -> dict[str, float]:
        """By group."""
        return {name: size for name, size in zip(GROUPS, self.sizes, strict=True) if size}


class Held(NamedTuple):
    """`usd` is by the name of the piece."""

    over_time: list[Holding]
    usd: Counter[str]


def held_by(db: Connection, period: Period, contexts: Collection[int], stages: int) -> dict[int, Held]:
    """By context. A long one has about `stages` holdings, among them the last before each compaction."""
    parameters = {"since": period.start, "until": period.end, "contexts": list(contexts), "stages": stages}
    # A context whose calls in the period took no input has no piece.
    clients, found = read_clients(db), defaultdict[int, Held](lambda: Held([], Counter()))
    for key, group in groupby(db.execute(sql_file("contents/in_stages"), parameters), lambda row: row.context_key):
        rows, usd = list(group), Counter[str]()
        for row in rows:
            usd[piece_name(row, group_of(row, clients))] += row.cost_usd or 0
        found[key] = Held([*_over_time((row for row in rows if row.stage is not None), clients)], usd)
    return found


def _over_time(rows: Iterable[Any], clients: Clients) -> Iterator[Holding]:
    for _, cycle in groupby(rows, lambda row: row.cycle):
        held: dict[str, float] = {}
        for stage, group in groupby(cycle, lambda row: row.stage):
            pieces = list(group)
            size = pieces[0].context_tokens
            # Where the prompt shrank, everything older gave way in proportion.
            held = _scaled(held, max(size - sum(piece.tokens for piece in pieces), 0))
            for piece in pieces:
                name = group_of(piece, clients)
                held[name] = held.get(name, 0) + piece.tokens
            held = _scaled({name: held[name] for name in GROUPS if held.get(name, 0) > 0}, size)
            if stage:
                yield Holding(pieces[0].at, array("d", [held.get(name, 0) for name in GROUPS]))


def _scaled(tokens: dict[str, float], total: float) -> dict[str, float]:
    scale = total / (sum(tokens.values()) or 1)
    return {name: amount * scale for name, amount in tokens.items()}
