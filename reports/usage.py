"""The answers of `usage`, `steps` and `seats`, in each format."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, tzinfo
from typing import Any

from reports import words
from reports.export import print_csv, print_json_rows
from reports.terminal import print_table, say
from reports.totals import Totals, band_start, totals_by
from sql.database import Connection
from sql.errors import Misuse

_STEP_COLUMNS = (
    "at", "seat", "machine", "project", "agent_type", "context", "message_id", "model", "effort", "kind",
    "actions", "trigger", "idle", "cycle", "position", "is_boot", "context_tokens", "input_tokens",
    "cache_read_tokens", "cache_write_tokens", "output_tokens", "output_is_lower_bound", "rebuilt_tokens",
    "rebuild_cause", "rebuild_usd", "cost_usd",
)  # fmt: skip
_STEPS_IN_A_TABLE = 40
_EXTRAS = {"trigger": ("wake_ups", "idle_wake_ups"), "rebuild_cause": ("rebuild_usd",)}
_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "cache_read_tokens": ("Read", words.tokens),
    "cache_write_tokens": ("Written", words.tokens),
    "output_tokens": ("Output", words.tokens),
    "wake_ups": ("Wake-ups", words.number),
    "idle_wake_ups": ("Idle", words.number),
    "rebuild_usd": ("Extra", lambda usd: words.usd(usd, 2)),
}
_SOURCES = {
    "rule": "settings rule",
    "openrig": "OpenRig name",
    "agent_team": "agent team",
    "agent_flag": "claude --agent",
    "machine": "machine's name",
}


def require_seat(db: Connection, seat: str | None) -> None:
    if seat is None or db.execute("select from context where seat = %s limit 1", [seat]).rowcount:
        return
    seats = [row.seat for row in db.execute("select distinct seat from context where steps > 0 order by 1")]
    known = f"The seats are {words.listed(seats, 12)}." if seats else "Run `seatmeter sync` first."
    raise Misuse(f"--seat: there is no seat {seat!r}. {known}")


def print_usage(
    db: Connection, since: datetime | None, until: datetime | None, by: Sequence[str], format: str, zone: tzinfo
) -> None:
    groups = totals_by(db, since, until, by)
    if banded := [name for name in by if name in ("position", "context_size")]:
        groups.sort(key=lambda row: [band_start(getattr(row, name)) for name in banded])
    total = Totals.of(groups)
    extras = [column for name in by for column in _EXTRAS.get(name, ())]
    columns = [*by, *total.as_json(), *extras]
    rows = ({column: getattr(row, column) for column in columns} for row in groups)
    if format == "json":
        print_json_rows(rows, zone, total=total)
    elif format == "csv":
        print_csv(columns, rows, zone)
    elif not groups:
        say("No steps are stored for that time. `seatmeter sync` loads what is new.")
    else:
        _print_usage_table(by, extras, groups, total)


def _print_usage_table(by: Sequence[str], extras: Sequence[str], groups: Sequence[Any], total: Totals) -> None:
    more = extras or (["cache_read_tokens", "cache_write_tokens", "output_tokens"] if len(by) < 3 else [])

    def figures(rows: Sequence[Any]) -> list[str]:
        totals = Totals.of(rows)
        sums = (_COLUMNS[column][1](sum(getattr(row, column) for row in rows)) for column in more)
        return [words.number(totals.steps), words.tokens(totals.context_per_step), *sums, words.cost(totals)]

    def label(row: Any, name: str) -> str:
        return words.short_context(row.context) if name == "context" else str(getattr(row, name))

    names = [name.replace("_", " ").capitalize() for name in by]
    print_table(
        [*names, "Steps", "Context", *(_COLUMNS[column][0] for column in more), "Cost"],
        [[*(label(row, name) for name in by), *figures([row])] for row in groups],
        len(by),
        ["Total", *[""] * (len(by) - 1), *figures(groups)],
    )
    say("Context is the mean size of a step's prompt. Cost is at API list prices.")
    if total.unpriced_steps:
        say(
            f"The cost leaves out {words.count(total.unpriced_steps, 'step')} of a model with no price. "
            "Add its rates or an alias to the settings."
        )


def print_steps(
    db: Connection, filters: dict[str, Any], dearest: bool, limit: int | None, format: str, zone: tzinfo
) -> None:
    require_seat(db, filters["seat"])
    if format == "table" and limit is None:
        limit = _STEPS_IN_A_TABLE
    rows = _steps(db, filters | {"dearest": dearest, "limit": limit, "keys": _context_keys(db, filters["context"])})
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


def _steps(db: Connection, parameters: dict[str, Any]) -> Iterator[dict[str, Any]]:
    with db.cursor("steps") as cursor:
        cursor.itersize = 2000
        cursor.execute(_SELECT_STEPS, parameters)
        for row in cursor:
            yield {column: getattr(row, column) for column in _STEP_COLUMNS}


_SELECT_STEPS = """
with chosen as (
    select context_key, step_key, at
    from charges(
        coalesce(%(since)s::timestamptz, '-infinity'), coalesce(%(until)s::timestamptz, 'infinity'), %(seat)s::text
    )
    where part = 0
        and (%(keys)s::bigint[] is null or context_key = any(%(keys)s::bigint[]))
        and (%(kind)s::text is null or kind = %(kind)s)
        and (%(trigger)s::text is null or trigger = %(trigger)s)
        and (not %(idle)s or idle)
        and (not %(rebuilds)s or rebuilt_tokens > 0)
    order by case when %(dearest)s then cost_usd end desc nulls last, at desc
    limit %(limit)s
)
select s.* from chosen
cross join lateral (select * from step_cost where at = chosen.at and step_key = chosen.step_key) as s
order by case when %(dearest)s then s.cost_usd end desc nulls last, s.at, s.context, s.position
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


def print_seats(db: Connection, format: str, zone: tzinfo) -> None:
    rows = db.execute("select * from seat_evidence order by seat, steps desc").fetchall()
    if format == "json":
        print_json_rows(rows, zone)
    elif format == "csv":
        print_csv(["seat", "source", "evidence", "contexts", "steps", "last_step_at"], rows, zone)
    else:
        print_table(
            ["Seat", "Named by", "Evidence", "Contexts", "Steps"],
            [[r.seat, _SOURCES[r.source], r.evidence, words.number(r.contexts), words.number(r.steps)] for r in rows],
            names=3,
        )
