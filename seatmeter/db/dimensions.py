"""The one list of what steps can be grouped by, for `usage --by` and the SQL functions totals() and breakdown().

It imports nothing of ours, so that `--help` can show it quickly. Add a new dimension at the end.
"""

from typing import LiteralString, NamedTuple


class Dimension(NamedTuple):
    # An expression on the columns of charges().
    value: LiteralString
    # Its type in SQL.
    type: str = "text"
    # Whether it also works on daily_charge, which answers for any stretch of whole days without reading its steps.
    is_daily: bool = False
    # Times and bands are listed in this order. All others are listed dearest first.
    order: LiteralString | None = None
    # Further sums that it adds to each row.
    adds: tuple[LiteralString, ...] = ()


DIMENSIONS: dict[LiteralString, Dimension] = {
    "seat": Dimension("seat", is_daily=True),
    "machine": Dimension("machine", is_daily=True),
    "runtime": Dimension("runtime", is_daily=True),
    "account": Dimension("account", is_daily=True),
    "project": Dimension("project", is_daily=True),
    "repository": Dimension("repository", is_daily=True),
    "branch": Dimension("branch", is_daily=True),
    "pull_request": Dimension("pull_request", is_daily=True),
    "model": Dimension("model", is_daily=True),
    "effort": Dimension("effort", is_daily=True),
    "agent_type": Dimension("agent_type", is_daily=True),
    "skill": Dimension("skill"),
    "trigger": Dimension("trigger", adds=("wake_ups", "idle_wake_ups")),
    "kind": Dimension("kind"),
    "context": Dimension("context"),
    "week": Dimension("week_start", "date", is_daily=True, order="week"),
    "day": Dimension("day", "date", is_daily=True, order="day"),
    "hour": Dimension("date_trunc('hour', at, (select team_zone()))", "timestamptz", order="hour"),
    "position": Dimension("position_band(position)", order="substring(position, '[0-9]+')::integer"),
    "context_size": Dimension("size_band(context_tokens)", order="substring(context_size, '[0-9]+')::integer"),
    "rebuild_cause": Dimension("coalesce(rebuild_cause, 'none')", adds=("rebuild_usd",)),
    "queue_item": Dimension("queue_item"),
    "chain": Dimension("chain"),
    "activity": Dimension("activity_of(kind, actions, intake, (select todo_tools()))"),
    "month": Dimension("to_char(day, 'YYYY-MM')", is_daily=True, order="month"),
    "quarter": Dimension("""to_char(day, 'YYYY-"Q"Q')""", is_daily=True, order="quarter"),
    "version": Dimension("coalesce(nullif(version, ''), 'unknown')"),
    "speed": Dimension("case when fast then 'fast' else 'standard' end"),
}
