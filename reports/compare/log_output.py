"""The log of changes, printed."""

import sys
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.reports.compare.log import Change, all_changes, find_change
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.terminal import say
from seatmeter.reports.lookup.filters import require_stored


def print_added(db: Connection, id: int, zone: tzinfo) -> None:
    change = find_change(db, id, "ID")
    say(f"Logged change {id} at {_when_and_where(change, zone)}.")
    try:
        require_stored(db, "seat", change.seat)
    except Misuse as unknown:
        # A seat may be new, or not synced yet.
        print(f"{unknown} If the name is wrong, run `seatmeter change remove {id}`.", file=sys.stderr)


def print_log(db: Connection, format: str, zone: tzinfo) -> None:
    changes = all_changes(db)
    columns = ["id", "at", "text", "seat"]
    print_as(format, zone, terminal=lambda: _print_changes(changes, zone), columns=columns, rows=changes)


def _print_changes(changes: list[Change], zone: tzinfo) -> None:
    if not changes:
        return say('No change is logged. `seatmeter change add "what you changed"` logs one.')
    room = len(str(max(change.id for change in changes)))
    for change in changes:
        say(f"{change.id:>{room}}  {_when_and_where(change, zone)}")
        say(change.text, " " * (room + 2))


def _when_and_where(change: Change, zone: tzinfo) -> str:
    return f"{change.at.astimezone(zone):%a %Y-%m-%d %H:%M}, for {change.seat or 'the team'}"
