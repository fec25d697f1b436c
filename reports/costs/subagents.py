"""Subagents by type, and fan-outs."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Subagents:
    types: list[Any]
    fan_outs: list[Any]

    @property
    def runs(self) -> int:
        return sum(row.runs for row in self.types)

    @property
    def cost_usd(self) -> float:
        return float(sum(row.cost_usd for row in self.types))


def read_subagents(db: Connection, period: Period, seats: Collection[str] | None = None) -> Subagents:
    span = [period.start, period.end, None if seats is None else list(seats)]
    return Subagents(
        db.execute("select * from subagent_types(%s, %s, %s) order by cost_usd desc, runs desc, 1", span).fetchall(),
        db.execute(
            "select * from fan_outs(%s, %s, %s) order by repeated_boot_usd desc nulls last, tokens desc, started_at",
            span,
        ).fetchall(),
    )
