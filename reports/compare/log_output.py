"""The log of changes, printed, and beside it those that were noticed."""

import sys
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.reports.compare.log import Change, all_changes, find_change
from seatmeter.reports.compare.noticed.figures import Noticed
from seatmeter.reports.compare.noticed.lookup import noticed_by_week
from seatmeter.reports.compare.noticed.sentences import told, what_changed
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.lookup.filters import require_stored
from seatmeter.reports.periods import Period


def print_added(db: Connection, id: int, zone: tzinfo) -> None:
    change = find_change(db, id, "ID")
    say(f"Logged change {id} at {_when_and_where(change, zone)}.")
    try:
        require_stored(db, "seat", change.seat)
    except Misuse as unknown:
        # A seat may be new, or not synced yet.
        print(f"{unknown} If the name is wrong, run `seatmeter change remove {id}`.", file=sys.stderr)


def print_log(db: Connection, period: Period, format: str, zone: tzinfo) -> None:
    """All the logged changes, and those noticed in the period."""
    noticed = list(noticed_by_week(db, period, zone))
    undone: set[int | str] = {change.id for change, has_lasted in noticed if not has_lasted}
    changes: list[Change | Noticed] = [*all_changes(db), *(change for change, _ in noticed)]
    changes.sort(key=lambda change: change.at)
    rows = [
        vars(c) if isinstance(c, Change) else c.as_json() | {"text": what_changed([c]), "lasted": c.id not in undone}
        for c in changes
    ]
    columns = ["id", "at", "text", "seat", "kind", "before", "after", "usd_a_week", "lasted"]
    rows = [dict.fromkeys(columns) | row for row in rows] if format == "csv" else rows
    print_as(format, zone, terminal=lambda: _print_changes(changes, undone, zone), columns=columns, rows=rows)


def _print_changes(changes: list[Change | Noticed], undone: set[int | str], zone: tzinfo) -> None:
    if not changes:
        return say('No change is logged, and none was noticed. `seatmeter change add "what you changed"` logs one.')
    room = max((len(str(change.id)) for change in changes if isinstance(change, Change)), default=0)
    for change in changes:
        if isinstance(change, Change):
            say(f"{change.id:>{room}}  {_when_and_where(change, zone)}")
        else:
            say(f"{change.id}  noticed{', but it did not last' * (change.id in undone)}")
        say(change.text if isinstance(change, Change) else told([change], zone), " " * (room + 2))


def _when_and_where(change: Change, zone: tzinfo) -> str:
    return f"{change.at.astimezone(zone):%a %Y-%m-%d %H:%M}, for {change.seat or 'the team'}"
