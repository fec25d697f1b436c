"""Single steps: the drill-down behind any figure."""

from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

from seatmeter.db.database import Connection, stream
from seatmeter.errors import Misuse
from seatmeter.reports.layout import words
from seatmeter.reports.layout.export import print_csv, print_json_rows
from seatmeter.reports.layout.terminal import print_table, say
from seatmeter.reports.lookup.seats import require_seat

_STEP_COLUMNS = (
    "at", "seat", "machine", "project", "agent_type", "context", "message_id", "model", "effort", "kind",
    "actions", "trigger", "idle", "cycle", "position", "is_boot", "context_tokens", "input_tokens",
    "cache_read_tokens", "cache_write_tokens", "output_tokens", "output_is_lower_bound", "rebuilt_tokens",
    "rebuild_cause", "rebuild_usd", "cost_usd",
)  # fmt: skip
_STEPS_IN_A_TABLE = 40


def print_steps(
    db: Connection, filters: dict[str, Any], dearest: bool, limit: int | None, format: str, zone: tzinfo
) -> None:
    require_seat(db, filters["seat"])
    if format == "table" and limit is None:
        limit = _STEPS_IN_A_TABLE
    keys = _context_keys(db, filters["context"])
    if not dearest and 0 < (limit or 0) <= 1000:
        # Hash joins lose the index's order, so the latest few steps would take a sort of all history.
        db.execute("set local enable_hashjoin = off")
    with stream(db, _SELECT_STEPS, filters | {"dearest": dearest, "limit": limit, "keys": keys}) as found:
        rows = ({column: getattr(row, column) for column in _STEP_COLUMNS} for row in found)
        if format == "json":
            print_json_rows(rows, zone)
        elif format == "csv":
            print_csv(_STEP_COLUMNS, rows, zone)
        else:
            _print_steps_table(list(rows), dearest, limit, zone)


def _context_keys(db: Connection, prefix: str | None) -> list[int] | None:
    if prefix is None:
        return None
    session, _, agent = prefix.partition("/")
    found = db.execute(
        """select context_key, context from context
        where starts_with(agent_id, %(prefix)s) or (
            starts_with(session_id, %(session)s) and coalesce(starts_with(agent_id, %(agent)s), true)
            and (agent_id is null) = (%(agent)s = '')
        )""",
        {"session": session, "agent": agent, "prefix": prefix},
    ).fetchall()
    if not found:
        raise Misuse(f"--context: no context starts with {prefix!r}. `seatmeter usage --by context` lists them.")
    return [row.context_key for row in found if row.context == prefix] or [row.context_key for row in found]


_SELECT_STEPS = """
select * from (
    select * from step_costs(
        coalesce(%(since)s::timestamptz, '-infinity'), coalesce(%(until)s::timestamptz, 'infinity')
    )
    where (%(seat)s::text is null or seat = %(seat)s)
        and (%(keys)s::bigint[] is null or context_key = any(%(keys)s::bigint[]))
        and (%(kind)s::text is null or kind = %(kind)s)
        and (%(trigger)s::text is null or trigger = %(trigger)s)
        and (not %(idle)s or idle)
        and (not %(rebuilds)s or rebuilt_tokens > 0)
    order by case when %(dearest)s then cost_usd end desc nulls last, at desc
    limit %(limit)s
) as chosen
order by case when %(dearest)s then cost_usd end desc nulls last, at, context, position
"""


def _print_steps_table(rows: Sequence[dict[str, Any]], dearest: bool, limit: int | None, zone: tzinfo) -> None:
    if not rows:
        return say("No stored step matches.")
    print_table(
        ["Time", "Seat", "Context", "Kind", "Size", "Rebuilt", "Output", "Cost"],
        [
            [
                f"{row['at'].astimezone(zone):%b %d %H:%M}",
                row["seat"],
                words.short_context(row["context"]),
                row["kind"],
                words.tokens(row["context_tokens"]),
                words.tokens(row["rebuilt_tokens"]) if row["rebuilt_tokens"] else "",
                words.tokens(row["output_tokens"]),
                "unpriced" if row["cost_usd"] is None else words.usd(row["cost_usd"], 3),
            ]
            for row in rows
        ],
        names=4,
    )
    if len(rows) == limit:
        say(f"These are the {'dearest' if dearest else 'latest'} {limit}. --limit shows more.")
