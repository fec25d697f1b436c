"""`seats`: each seat, and the evidence that named it."""

import sys
from datetime import tzinfo

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.scope import Scope
from seatmeter.reports.layout import words
from seatmeter.reports.layout.formats import print_as
from seatmeter.reports.layout.table import Table
from seatmeter.reports.layout.terminal import say, show_table, wrapped
from seatmeter.reports.lookup.filters import nothing_found

_SOURCES = {
    "rule": "settings rule",
    "openrig": "OpenRig name",
    "agent_team": "agent team",
    "machine": "machine's name",
}


def unused_seat_rules(db: Connection) -> list[str]:
    """A sentence for each rule that names no session."""
    rules = db.execute(sql_file("lookup/unused_seat_rules"))
    return [
        f"The rule seats[{rule.rank}], for {rule.seat}, matches nothing, or only what an earlier rule takes. "
        "Check its patterns in the settings."
        for rule in rules
    ]


def print_seats(db: Connection, format: str, zone: tzinfo) -> None:
    rows = db.execute("select * from seat_evidence order by seat, steps desc").fetchall()
    flags = " or ".join(client.agent_command for client in read_clients(db).values() if client.agent_command)
    sources = _SOURCES | {"agent_flag": flags}
    table = Table(
        ["Seat", "Named by", "Evidence", "Contexts", "Steps"],
        [[r.seat, sources[r.source], r.evidence, words.number(r.contexts), words.number(r.steps)] for r in rows],
        names=3,
    )
    columns = ["seat", "source", "evidence", "contexts", "steps", "last_step_at"]
    nothing = nothing_found(Scope(), zone)
    print_as(format, zone, terminal=lambda: show_table(table) if rows else say(nothing), columns=columns, rows=rows)
    for sentence in unused_seat_rules(db):
        print(wrapped(sentence, 80), file=sys.stdout if format == "table" else sys.stderr)
