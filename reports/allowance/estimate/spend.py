"""An account's cost as a running total."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.account import Account

Floats = NDArray[np.float64]
HOUR = 3600.0
DAY = 24 * HOUR


def moment_at(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


@dataclass(frozen=True)
class Spend:
    """Dollars before each of `times`, which are Unix seconds."""

    times: Floats
    usd: Floats

    def before(self, times: Floats) -> Floats:
        return np.interp(times, self.times, self.usd)

    def between(self, start: datetime, end: datetime) -> float:
        return float(np.ptp(self.before(np.array([start.timestamp(), end.timestamp()]))))

    def reaching_back(self, end: datetime, usd: float, earliest: datetime) -> datetime:
        """The latest time from which `usd` was spent by `end`, or else `earliest`."""
        inside = self.times[(self.times >= earliest.timestamp()) & (self.times <= end.timestamp())]
        spent = self.before(inside)
        enough = inside[spent[-1] - spent >= usd - 1e-9]
        return moment_at(enough[-1]) if len(enough) else earliest


def load_spend(db: Connection, account: Account, moments: Iterable[datetime]) -> Spend:
    """Exact at each of `moments`, and at each quarter of an hour from the first of them to the last."""
    exact = [moment.timestamp() for moment in moments]
    times = np.union1d(exact, np.arange(np.ceil(min(exact) / 900) * 900, max(exact), 900))
    edges = [moment_at(seconds) for seconds in times]
    usd = np.zeros(len(times))
    # There are thousands of edges, and writing them as text would take seven times as long.
    for row in db.execute(
        "select * from allowance_spend(%s, %s, %s, %s, %b::timestamptz[], %s)",
        [account.machines, account.counts_fast_mode, edges[0], edges[-1], edges, account.name],
    ):
        usd[row.span] = row.cost_usd
    return Spend(times, usd.cumsum())
