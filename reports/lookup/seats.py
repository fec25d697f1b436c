"""The seats, and the evidence that named each."""

from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.errors import Misuse
from seatmeter.reports.layout import words
from seatmeter.reports.layout.export import print_csv, print_json_rows
from seatmeter.reports.layout.terminal import print_table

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
