"""A window's dollars and points by seat, day, model, context and hour."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.estimate.standing import Standing

_DEAREST = 5


@dataclass(frozen=True)
class WindowPart:
    """`percent` is in points of the meter. `seat` is set for a context."""

    by: str
    name: str | date | datetime
    steps: int
    cost_usd: float
    percent: float | None
    seat: str | None = None

    def as_json(self) -> dict[str, Any]:
        names = {self.by: self.name} | ({"seat": self.seat} if self.seat else {})
        return names | {"steps": self.steps, "cost_usd": self.cost_usd, "percent": self.percent}


@dataclass(frozen=True)
class WindowParts:
    seats: list[WindowPart]
    days: list[WindowPart]
    models: list[WindowPart]
    contexts: list[WindowPart]
    hours: list[WindowPart]
    steps: int
    cost_usd: float
    fast_usd: float
    unpriced_steps: int


def load_parts(db: Connection, standing: Standing) -> WindowParts:
    account, ledger = standing.account, standing.ledger
    rows = db.execute(
        """select * from allowance_parts(%s, %s, %s, %s, %s::timestamptz[], %s::float8[], %s)
        where part not in ('context', 'hour') or cost_rank <= %s order by day, cost_rank""",
        [
            account.machines,
            account.counts_fast_mode,
            ledger.window.start,
            standing.until,
            [span.start for span in ledger.spans],
            [float(span.points_per_usd * span.kept) for span in ledger.spans],
            account.name,
            _DEAREST,
        ],
    ).fetchall()

    def parts(by: str) -> list[WindowPart]:
        return [
            WindowPart(
                by,
                getattr(row, by),
                row.steps,
                row.cost_usd,
                row.points if ledger.fit or row.points else None,
                row.seat if by == "context" else None,
            )
            for row in rows
            if row.part == by and (row.steps or row.cost_usd)
        ]

    [total] = [row for row in rows if row.part == "total"]
    return WindowParts(
        seats=parts("seat"),
        days=parts("day"),
        models=parts("model"),
        contexts=parts("context"),
        hours=parts("hour"),
        steps=total.steps,
        cost_usd=total.cost_usd,
        fast_usd=total.fast_usd,
        unpriced_steps=total.unpriced_steps,
    )
