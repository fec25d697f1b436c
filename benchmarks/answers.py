"""Commands and views as the data grows: `python -m benchmarks.answers SCRATCH [PART ...]`.

commit    `explain` and `report` on weeks of 200,000 steps, against commit 1bef2a1
accounts  100 logins on 300 machines with 200,000 steps a week, against a tenth of that team
people    the same two teams, where each person gets a mail of their own; and `invite` and `join`
history   ten million stored steps, against only the eight weeks that are shown
week      weeks of 200,000 steps and 100 seats, against weeks of 2,000 steps and 8 seats
"""

import json
import os
import shutil
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

from benchmarks.teams import WEEK, describe, load, seatmeter, team
from benchmarks.timing import CHECKOUT, SEATMETER, Options, Timing, in_turn, read_options, row, timed
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect, one
from tests.lines import step
from tests.mailserver import mail_server

COMMIT = "1bef2a1"
# The scales of the made-up team that give 200,000 steps a week, and 2,000.
LARGE, SMALL = 42, 0.42
MONDAY = datetime(2026, 12, 21, 12, tzinfo=UTC)
# So late that the day's backup is not due again on Monday.
SUNDAY = MONDAY - timedelta(hours=13)
SPAN = "at >= '2026-12-14' and at < '2026-12-21'"
COMMANDS = {
    "report": ["report"],
    # This is the lead in a team of 8 seats, and 11 seats in a team of 100.
    "report --seat": ["report", "--seat", "*-[1l]*"],
    "statement": ["statement", "--month", "2026-12"],
    "compare": ["compare", "--change", "1"],
    "allowance": ["allowance"],
    "sync, 100 new steps": ["sync"],
    "run, nothing due": ["run"],
    "explain": ["explain"],
    "what-if": ["what-if"],
    "usage, one week": ["usage", "--from", "2026-12-14", "--to", "2026-12-21"],
    "usage --by week, all history": ["usage", "--by", "week"],
    "usage --by month, all history": ["usage", "--by", "month"],
    "usage --by queue_item, one week": ["usage", "--by", "queue_item", "--from", "2026-12-14", "--to", "2026-12-21"],
    "contents, one week": ["contents", "--from", "2026-12-14", "--to", "2026-12-21"],
    "contents, no range": ["contents"],
    "sessions, one week": ["sessions", "--from", "2026-12-14", "--to", "2026-12-21"],
    "sessions, no range": ["sessions"],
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


def measure(home: Path, arguments: list[str]) -> Timing:
    if arguments == ["sync"]:
        with (home / "new" / "projects" / "new.jsonl").open("a") as file:
            file.writelines(json.dumps(step(f"2026-12-23T11:00:{n % 60:02}Z")) + "\n" for n in range(100))
    if arguments == ["run"]:
        # The first makes the backup and the report that are due.
        seatmeter(home, *arguments)
    return seatmeter(home, *arguments)


def side_by_side(options: Options, small: Path, large: Path) -> None:
    print(f"{describe(large)}\nagainst {describe(small)}")
    for name in filter(options.wants, COMMANDS):
        row(name, *in_turn(*(partial(measure, home, COMMANDS[name]) for home in (large, small)), runs=options.runs))


def history(options: Options) -> None:
    teams, steps = [team(options.scratch, 1)], round(10_000_000 * options.size)
    stored = options.home(f"stored-{steps}")
    if not stored.exists():
        shutil.rmtree(draft := options.home("draft"), ignore_errors=True)
        add_history(load(draft, teams), steps)
        draft.rename(stored)
    side_by_side(options, load(options.home("shown"), teams), load(stored, teams))


def week(options: Options) -> None:
    scale = LARGE * options.size
    small = load(options.home("small"), [team(options.scratch, SMALL)])
    side_by_side(options, small, load(options.home(f"large-{scale:g}"), [team(options.scratch, scale)], 100))
    bare, helped = ([sys.executable, "-c", "pass"], [SEATMETER, "--help"])
    if options.wants(name := "--help, of a bare Python start"):
        row(name, *in_turn(partial(timed, helped, small), partial(timed, bare, small), runs=21))


def commit(options: Options) -> None:
    """No report is issued in these homes, so that commit also works out the advice for the week before."""
    scale, earlier = LARGE * options.size, options.scratch / COMMIT
    if not earlier.exists():
        files = subprocess.check_output(["git", "archive", f"--prefix={COMMIT}/", COMMIT], cwd=CHECKOUT)
        options.scratch.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x"], input=files, cwd=options.scratch, check=True)
    teams = [team(options.scratch, scale)]
    ours = load(options.home(f"unissued-{scale:g}"), teams, 100)
    theirs = load(options.scratch / "homes" / COMMIT / ours.name, teams, 100, code=earlier)
    print(f"{describe(ours)}\nagainst commit {COMMIT} on the same transcripts")
    for name in filter(options.wants, ["explain", "report"]):
        sides = partial(seatmeter, ours, name), partial(seatmeter, theirs, name, code=earlier)
        row(name, *in_turn(*sides, runs=options.runs))


def on_sunday(options: Options, logins: int) -> Path:
    teams = [team(options.scratch, SMALL, login + 1, MONDAY) for login in range(logins)]
    home = load(options.home(f"logins-{logins}"), teams, logins, SUNDAY)
    seatmeter(home, "run", now=SUNDAY)
    return home


def on_monday(sunday: Path, command: str, afresh: bool = False, settings: str = "") -> Timing:
    """Works on a copy of Sunday's home, with these further settings. The first `run` in it writes the week's report."""
    home = sunday.with_name(f"{sunday.name}-monday")
    if afresh:
        shutil.rmtree(home, ignore_errors=True)
        shutil.copytree(sunday, home)
        with (home / "seatmeter.toml").open("a") as file:
            file.write(f"\n{settings}")
        os.sync()
    timing = seatmeter(home, command, now=MONDAY)
    if afresh and "Report for" not in timing.output:
        raise SystemExit(f"Monday's run wrote no report. It said: {timing.output}")
    return timing


def two_teams(options: Options) -> dict[int, Path]:
    """Sunday's home of the large team and of a tenth of it, by their count of logins."""
    fewer = max(round(10 * options.size), 1)
    homes = {logins: on_sunday(options, logins) for logins in (10 * fewer, fewer)}
    print(*map(describe, homes.values()), sep="\nagainst ")
    return homes


def accounts(options: Options) -> None:
    homes = two_teams(options).values()
    # The other rows need the state that Monday's run leaves, so it always runs once.
    runs = options.runs if options.wants(name := "run, on Monday") else 1
    row(name, *in_turn(*(partial(on_monday, home, "run", afresh=True) for home in homes), runs=runs))
    for name in filter(options.wants, ["status", "run, nothing due", "now", "allowance"]):
        row(name, *in_turn(*(partial(on_monday, home, *COMMANDS[name]) for home in homes), runs=options.runs))


def mail_everyone(sunday: Path, count: int) -> Timing:
    with mail_server(sunday.parent, tls=None) as mailbox:
        settings = [f'[mail]\nto = ["team@example.com"]\nfrom = "hub@example.com"\nsmtp = "{mailbox.url}"']
        settings += [f'[people.seat-{n}]\nmail = "seat-{n}@example.com"' for n in range(count)]
        timing = on_monday(sunday, "run", afresh=True, settings="\n".join(settings))
    if len({address for message in mailbox.messages for address in message.rcpt_tos}) != count + 1:
        raise SystemExit(f"Not everyone got a mail. Monday's run said: {timing.output}")
    return timing


def invite_and_join(options: Options, hub: Path) -> tuple[Timing, Timing]:
    """The laptop brings eight weeks of one machine. The hub's private cluster stands in for a server."""
    shutil.rmtree(copy := options.home("hub"), ignore_errors=True)
    shutil.rmtree(laptop := options.home("laptop"), ignore_errors=True)
    shutil.copytree(hub, copy)
    transcripts = team(options.scratch, SMALL) / "studio"
    with private_cluster(copy / "postgres") as conninfo:
        (laptop / "hub").mkdir(parents=True)
        shutil.copy(copy / "seatmeter.toml", laptop / "hub")
        (laptop / "hub" / "database-url").write_text(conninfo)
        invited = timed([SEATMETER, "invite", "newcomer"], laptop / "hub", beside_server=True)
        join = [SEATMETER, "join", invited.output.split("'")[1], "--no-schedule"]
        return invited, timed(join, laptop, transcripts, beside_server=True)


def people(options: Options) -> None:
    homes = two_teams(options)
    if options.wants(name := "run, with a mail for each"):
        row(name, *in_turn(*(partial(mail_everyone, home, count) for count, home in homes.items()), runs=options.runs))
    if options.wants("invite, join"):
        for name, *timings in zip(
            ("invite", "join"), *(invite_and_join(options, home) for home in homes.values()), strict=True
        ):
            row(name, *timings)


if __name__ == "__main__":
    PARTS = {"commit": commit, "accounts": accounts, "people": people, "history": history, "week": week}
    chosen = read_options(__doc__, list(PARTS))
    for part in chosen.parts:
        print(f"\n{part}", flush=True)
        PARTS[part](chosen)
