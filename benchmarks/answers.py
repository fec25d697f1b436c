"""Every command and view as the data grows: `python -m benchmarks.answers SCRATCH [history] [week]`.

`history` sets 10 million stored steps against only the eight weeks that are shown.
`week` sets weeks of 200,000 steps and 100 seats against weeks of 2,000 steps and 8 seats.
The databases stay in SCRATCH for the next run. Each figure is the median of three whole processes.
"""

import json
import shutil
import sys
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from benchmarks.timing import SEATMETER, Timing, in_turn, median, row, timed
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect, one
from seatmeter.demo import write_team
from seatmeter.demo.readings import write_readings
from tests.lines import step

NOW = datetime(2026, 12, 23, 12, tzinfo=UTC)
WEEK = "week_start = '2026-12-14'"
SPAN = "at >= '2026-12-14' and at < '2026-12-21'"
COMMANDS = {
    "report": ["report"],
    "compare": ["compare", "--change", "1"],
    "allowance": ["allowance"],
    "sync, 100 new steps": ["sync"],
    "run, nothing due": ["run"],
    "explain": ["explain"],
    "what-if": ["what-if"],
    "usage, one week": ["usage", "--from", "2026-12-14", "--to", "2026-12-21"],
    "usage --by week, all history": ["usage", "--by", "week"],
    "contents, one week": ["contents", "--from", "2026-12-14", "--to", "2026-12-21"],
    "sessions, one week": ["sessions", "--from", "2026-12-14", "--to", "2026-12-21"],
    "sessions, all history": ["sessions"],
    "now": ["now"],
    "prices": ["prices"],
    "steps": ["steps"],
    "seats": ["seats"],
    "status": ["status"],
    "meter list": ["meter", "list"],
    "change list": ["change", "list"],
    **{
        f"psql: {view}": ["psql", "-c", f"select count(v) from {view} as v where {where}"]
        for view, where in {
            **dict.fromkeys(["charge", "step_cost", "meter_reading", "limit_hit"], SPAN),
            **dict.fromkeys(["calendar_week", "seat_week", "week_over_week", "week_bridge"], WEEK),
            **dict.fromkeys(["week_contents", "branch_week"], WEEK),
            "pull_request_cost": "opened_at >= '2026-12-14' and opened_at < '2026-12-21'",
            **dict.fromkeys(["seat_evidence", "damaged_file"], "true"),
        }.items()
    },
}
# Each copy of the team gets fresh keys and ids, and lies whole in one of ten earlier quarters.
EARLIER = "{0} - (1 + n % 10) * interval '70 days'"
FRESH = {"context_key": "{0} # n", "step_key": "{0} # n", "parent_key": "{0} # n"}
FRESH |= dict.fromkeys(["session_id", "context", "path", "call_id", "identity"], "{0} || n")
FRESH |= dict.fromkeys(["at", "started_at", "ended_at"], EARLIER) | {
    "agent_id": "{0} || repeat(n::text, sign(length({0}))::int)",
    "branch": "case when {0} in ('', 'main') then {0} else {0} || n end",
    "pull_request": "{0} || lpad(n::text, 4, '0')",
}
COPIED = [
    "sighting",
    "step",
    "step_tally",
    "context",
    "event",
    "context_fact",
    "agent_report",
    "meter_sighting",
    "work_event",
]


def seatmeter(home: Path, *arguments: object) -> Timing:
    return timed([SEATMETER, "--now", NOW.isoformat(), *arguments], home)


def make_team(home: Path, scale: float, seats: int | None = None) -> None:
    home.mkdir(parents=True)
    truth = write_team(home / "machines", end=NOW, scale=scale)
    write_readings(truth)
    settings = [f'[machines.{name}]\npath = "machines/{name}"' for name in truth.machines]
    settings += [f'[[seats]]\nname = "seat-{n % seats}"\nsession = "{n:02x}*"' for n in range(256)] if seats else []
    (home / "seatmeter.toml").write_text("\n".join(settings))
    seatmeter(home, "sync")
    seatmeter(home, "change", "add", "the coordinator starts fresh", "--at", "2026-12-14")


def make_in_child(home: Path, scale: float, seats: int | None = None) -> None:
    """A child's peak memory starts from its parent's, so the generator must not grow this process."""
    timed([sys.executable, "-m", "benchmarks.answers", home, "team", scale, seats or 0], home)


def add_history(home: Path, steps: int) -> None:
    with private_cluster(home / "postgres") as conninfo, connect(conninfo) as db:
        copies = -(-steps // one(db, "select count(*) as steps from step").steps) - 1
        for table in COPIED:
            columns = [column.name for column in db.execute(f"select * from {table} limit 0").description]
            values = ", ".join(FRESH.get(column, "{0}").format(f'"{column}"') for column in columns)
            db.execute(f"create temp table shown as select * from {table}")
            for n in sorted(range(1, copies + 1), key=lambda n: -(n % 10)):
                db.execute(f"insert into {table} select {values} from shown, (select {n} as n) as copy")
            db.execute("drop table shown")
        db.execute("insert into stale_span values ('-infinity', 'infinity')")
        db.execute("vacuum analyze")
    seatmeter(home, "sync")


def describe(home: Path) -> str:
    with private_cluster(home / "postgres") as conninfo, connect(conninfo) as db:
        stored = one(db, "select count(*) as steps from step").steps
        week = one(db, f"select sum(steps)::int as steps, count(*) as seats from seat_week where {WEEK}")
    return f"{stored:,} steps stored, {week.steps:,} in the week, {week.seats} seats"


def measure(home: Path, arguments: list[str]) -> Timing:
    if arguments == ["sync"]:
        with (home / "machines" / "studio" / "projects" / "new.jsonl").open("a") as file:
            file.writelines(json.dumps(step(f"2026-12-23T11:00:{n % 60:02}Z")) + "\n" for n in range(100))
    return seatmeter(home, *arguments)


def side_by_side(small: Path, large: Path) -> None:
    print(f"\n{describe(large)}\nagainst {describe(small)}")
    for name, arguments in COMMANDS.items():
        base, grown = in_turn(partial(measure, small, arguments), partial(measure, large, arguments))
        row(name, grown, base)


def main(scratch: Path, parts: list[str]) -> None:
    scratch.mkdir(parents=True, exist_ok=True)
    python = median([timed([sys.executable, "-c", "pass"], scratch / "none") for _ in range(21)])
    row(
        "--help, of a bare Python start",
        median([timed([SEATMETER, "--help"], scratch / "none") for _ in range(21)]),
        python,
    )
    if "history" in parts:
        shown, stored = scratch / "shown", scratch / "stored"
        if not stored.exists():
            shutil.rmtree(shown, ignore_errors=True)
            make_in_child(shown, 1)
            make_in_child(stored, 1)
            add_history(stored, 10_000_000)
        side_by_side(shown, stored)
    if "week" in parts:
        small, large = scratch / "small", scratch / "large"
        if not large.exists():
            shutil.rmtree(small, ignore_errors=True)
            make_in_child(small, 0.4)
            make_in_child(large, 42, 100)
        side_by_side(small, large)


if __name__ == "__main__":
    if sys.argv[2:3] == ["team"]:
        make_team(Path(sys.argv[1]), float(sys.argv[3]), int(sys.argv[4]))
    else:
        main(Path(sys.argv[1]).absolute(), sys.argv[2:] or ["history", "week"])
