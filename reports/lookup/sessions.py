"""`sessions`: the dearest sessions, each with the command that resumes it."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.costs.sessions import SessionCost, sessions_in
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import heading, say, show_table
from seatmeter.reports.lookup.filters import nothing_found

_SESSIONS_IN_A_TABLE = 10


def print_sessions(db: Connection, scope: Scope, limit: int | None, format: str, zone: tzinfo) -> None:
    limit = limit or (_SESSIONS_IN_A_TABLE if format == "table" else None)

    def show() -> None:
        if not (shown := list(sessions)):
            return say(nothing_found(scope, zone))
        _show(shown, len(shown) == limit, zone)

    columns = [field.name for field in fields(SessionCost)]
    with sessions_in(db, scope, limit) as sessions:
        print_as(format, zone, terminal=show, columns=columns, rows=sessions)


def _show(sessions: Sequence[SessionCost], may_be_more: bool, zone: tzinfo) -> None:
    rows = [
        [
            str(number),
            session.seat,
            session.work,
            f"{session.started_at.astimezone(zone):%b %d %H:%M}",
            _length(session),
            words.number(session.steps),
            words.cost(session),
        ]
        for number, session in enumerate(sessions, 1)
    ]
    note = f"These are the dearest {len(sessions)}. --limit shows more." if may_be_more else ""
    show_table(Table(["#", "Seat", "Mostly on", "Started", "Ran for", "Steps", "Cost"], rows, names=3, note=note))
    if any(session.resume_command for session in sessions):
        heading("To resume one, run this on its machine:")
    for number, session in enumerate(sessions, 1):
        if session.resume_command:
            # It is not wrapped, so that it can be copied. It holds only printable characters.
            machine = "".join(filter(str.isprintable, session.machine))
            print(f"{number:>{len(str(len(sessions)))}}  {machine}: {session.resume_command}")


def _length(session: SessionCost) -> str:
    length = session.ended_at - session.started_at
    return words.count(length.days, "day") if length.days >= 2 else words.duration(length.total_seconds())
