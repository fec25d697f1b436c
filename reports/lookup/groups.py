"""The sums behind `usage`, by any of the dimensions."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, LiteralString

from seatmeter.db.database import Connection, stream
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.reports.costs.scope import RANGE, Scope, is_whole_days
from seatmeter.reports.costs.unlogged import PLACEHOLDER_SUMS

_COUNTS: tuple[LiteralString, ...] = (
    "steps", "input_tokens", "cache_read_tokens", "cache_write_tokens", "output_tokens", "unpriced_steps",
    "context_tokens",
)  # fmt: skip
_ADDED_SUMS: dict[LiteralString, LiteralString] = {
    "wake_ups": "count(*) filter (where starts_wake_up)",
    "idle_wake_ups": "count(*) filter (where starts_wake_up and idle)",
    "rebuild_usd": "coalesce(sum(rebuild_usd) filter (where rebuilt_tokens > 0), 0)",
}


def groups(db: Connection, scope: Scope, by: Sequence[str]) -> AbstractContextManager[Iterator[Any]]:
    """One row per group: times and bands in their order, then the dearest first."""
    chosen = {name: dimension for name, dimension in DIMENSIONS.items() if name in by}
    is_daily = all(dimension.is_daily for dimension in chosen.values()) and is_whole_days(db, scope)
    rows = f"daily_charge where {scope.condition}" if is_daily else f"opaque_charges({RANGE}) where {scope.filters}"
    columns = [
        *(f"{dimension.value} as {name}" for name, dimension in chosen.items()),
        *(f"sum({count})::bigint as {count}" for count in _COUNTS),
        *(f"{_ADDED_SUMS[name]} as {name}" for dimension in chosen.values() for name in dimension.adds),
        "coalesce(sum(cost_usd), 0) as cost_usd",
        PLACEHOLDER_SUMS,
    ]
    values = ", ".join(dimension.value for dimension in chosen.values())
    order = [*filter(None, (dimension.order for dimension in chosen.values())), "round(cost_usd::numeric, 6) desc"]
    query = f"select {', '.join(columns)} from {rows} group by {values}"
    return stream(db, f"select * from ({query}) as sums order by {', '.join(order)}, sums", scope.parameters)
