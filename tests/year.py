"""Leaves Seatmeter alone for some weeks while things go wrong, and compares what it said with what was true.

Only the world is made up: the transcripts, the machines, the clock and the mail server's moods. `seatmeter run` is the
real one, on a private cluster, but it draws no PDF.
"""

import io
import json
import os
import random
import re
import shutil
from collections import Counter, defaultdict
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from email import message_from_bytes, policy
from functools import partial
from unittest import mock

from seatmeter.cli import main as cli
from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect
from seatmeter.reports.weekly import output
from tests import lines
from tests.mailserver import mail_server

START = datetime(2027, 1, 4, tzinfo=UTC)
DAY, WEEK, CLEAN_UP = timedelta(days=1), timedelta(days=7), timedelta(days=30)


@dataclass
class Plan:
    """When things go wrong, in days from the start. A span is (from, to)."""

    weeks: int
    run_hours: tuple[int, ...]
    away: dict[str, list[tuple[float, float]]]
    mail_outages: list[tuple[float, float, str]]
    # The time of a run, and by how many days its clock is wrong.
    clock_jumps: dict[float, float]
    lost_clusters: list[float]


def random_plan(weeks, seed):
    dice = random.Random(seed)

    def spans(times, longest):
        starts = [dice.uniform(7, weeks * 7 - 7) for _ in range(times)]
        return [(start, min(start + dice.uniform(1, longest), weeks * 7)) for start in starts]

    def weekends():
        return [(week * 7 + 4.6, week * 7 + dice.choice([7.2, 7.4, 7.4, 8.4])) for week in range(weeks)]

    trip = dice.uniform(7, max(7, weeks * 7 - 50))
    replies = ["451 Try later", "554 5.7.1 Relay access denied", "hang up"]
    return Plan(
        weeks,
        run_hours=(8, 12, 20),
        away={"hub": [], "build": spans(weeks // 8, 12), "ann": [*weekends(), (trip, trip + 42)], "bob": weekends()},
        mail_outages=[
            (week * 7, week * 7 + dice.uniform(0.4, 3), dice.choice(replies))
            for week in dice.sample(range(1, weeks), weeks // 6)
        ],
        clock_jumps={
            week * 7 + dice.randrange(7) + 0.5: dice.choice([-365, -30, -3, 3, 7, 30, 1100])
            for week in dice.sample(range(1, weeks), weeks // 5)
        },
        lost_clusters=[start for start, _ in spans(max(1, weeks // 16), 1)],
    )


@dataclass
class Findings:
    """`faults` is empty if Seatmeter kept its promises. `counts` says how much it went through."""

    faults: list[str] = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)


class SimulatedMachine:
    """While it is away, the hub finds an empty folder in its place. Its owner works on."""

    def __init__(self, name, folder, away):
        self.name, self.away = name, away
        self.mount, self.disk = folder / name, folder / f"{name}-disk"
        self.files = {}
        (self.disk / "projects/-work").mkdir(parents=True)
        self.mount.mkdir()

    def work(self, at, dice, pace):
        """Writes a session, and returns its steps' output tokens. On one model, the cost follows from those."""
        session = f"{self.name}-{at:%Y%m%d}"
        steps = {f"{session}{n}".replace("-", ""): dice.randint(5, 15) * 1000 for n in range(dice.randint(*pace))}
        records = [lines.step(at, session, output=tokens, id=id) for id, tokens in steps.items()]
        file = self.disk / "projects/-work" / f"{session}.jsonl"
        file.write_text("".join(json.dumps(record) + "\n" for record in [lines.seat(self.name, session), *records]))
        os.utime(file, (at.timestamp(), at.timestamp()))
        self.files[file] = (at, {record["message"]["id"] for record in records})
        return sum(steps.values())

    def show(self, now):
        """Cleans up as Claude Code does, and returns the steps that the hub can read now."""
        for file, (at, _) in list(self.files.items()):
            if now - at > CLEAN_UP:
                file.unlink()
                del self.files[file]
        (self.mount / "projects").unlink(missing_ok=True)
        if any(start <= (now - START) / DAY < end for start, end in self.away):
            return set()
        (self.mount / "projects").symlink_to(self.disk / "projects")
        return set().union(*(steps for _, steps in self.files.values()))


class Simulation:
    def __init__(self, folder, plan, seed, mailbox):
        self.plan, self.dice, self.mailbox = plan, random.Random(seed), mailbox
        self.home, self.cluster, self.found = folder / "home", ExitStack(), Findings()
        self.machines = [SimulatedMachine(name, folder, away) for name, away in plan.away.items()]
        self.true_tokens = Counter()
        # The steps that the database should hold, and those that its latest backup should.
        self.surviving, self.backed_up, self.latest_backup = set(), set(), None
        self.home.mkdir(exist_ok=True)
        tables = "".join(f'[machines.{machine.name}]\npath = "{machine.mount}"\n' for machine in self.machines)
        mail = f'[mail]\nto = "team@example.com"\nfrom = "meter@example.com"\nsmtp = "{mailbox.url}"\n'
        (self.home / "seatmeter.toml").write_text(f'timezone = "UTC"\n{mail}{tables}')

    def live(self):
        with self.cluster:
            self.start_cluster()
            for day in range(self.plan.weeks * 7 + 2):
                if day % 7 == 0:
                    pace = self.dice.choice([(3, 6), (3, 6), (3, 6), (1, 2)])
                self.live_a_day(START + day * DAY, pace)
            self.check_steps()
        self.check_mails()
        return self.found

    def start_cluster(self):
        """Holding it open spares each run the start and the stop."""
        self.conninfo = self.cluster.enter_context(private_cluster(self.home / "postgres"))

    def live_a_day(self, midnight, pace):
        working = midnight.weekday() < 5
        for hour in self.plan.run_hours:
            if working and hour == self.plan.run_hours[-1]:
                for machine in self.machines:
                    tokens = machine.work(midnight + timedelta(hours=hour - 1), self.dice, pace)
                    self.true_tokens[(midnight - midnight.weekday() * DAY).date()] += tokens
                    self.found.counts["sessions"] += 1
            self.run(midnight + timedelta(hours=hour))

    def run(self, now):
        day, plan, counts = (now - START) / DAY, self.plan, self.found.counts
        if sum(lost <= day for lost in plan.lost_clusters) > counts["lost clusters"]:
            self.lose_the_cluster()
        self.mailbox.replies.clear()
        for start, end, reply in plan.mail_outages:
            if start <= day < end:
                self.mailbox.replies["DATA" if reply[0] != "5" else "team@example.com"] = reply
        for machine in self.machines:
            self.surviving |= machine.show(now)
        clock = now + plan.clock_jumps.get(day, 0) * DAY
        counts.update({"runs": 1, "runs at a wrong time": clock != now})
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as errors:
            try:
                cli.run(["--now", clock.isoformat(), "run"])
            except SystemExit as exit:
                if exit.code not in (0, 3):
                    self.found.faults.append(f"The run of {now} ended with {exit.code}: {errors.getvalue()}")
        backups = automatic_backups(self.home / "backups")
        if backups and backups[0] != self.latest_backup:
            self.latest_backup, self.backed_up = backups[0], set(self.surviving)
            counts["backups taken"] += 1
        counts["most backups kept"] = max(counts["most backups kept"], len(backups))

    def lose_the_cluster(self):
        self.cluster.close()
        shutil.rmtree(self.home / "postgres")
        self.start_cluster()
        self.surviving = set(self.backed_up)
        self.found.counts["lost clusters"] += 1

    def check_steps(self):
        with connect(self.conninfo) as db:
            stored = Counter(row.message_id for row in db.execute("select message_id from step"))
        self.found.counts["surviving steps"] = len(self.surviving)
        if stored != Counter(self.surviving):
            missing, extra = self.surviving - set(stored), stored - Counter(self.surviving)
            self.found.faults.append(f"{len(missing)} steps are missing, and {extra.total()} are too many.")

    def check_mails(self):
        by_week, counts, faults = defaultdict(dict), self.found.counts, self.found.faults
        hangs_up = [(start, end) for start, end, reply in self.plan.mail_outages if reply == "hang up"]
        for mail in self.mailbox.messages:
            message = message_from_bytes(mail.content, policy=policy.default)
            written = message["Date"].datetime
            if not re.search(r"last week|in the week of", message["Subject"]):
                continue
            monday = (written - written.weekday() * DAY - WEEK * (1 + ("week of" in message["Subject"]))).date()
            if message["Message-ID"] in by_week[monday]:
                counts["copies after a hang-up"] += 1
                if not any(start <= (written - START) / DAY < end for start, end in hangs_up):
                    faults.append(f"The week of {monday} was mailed twice.")
            by_week[monday][message["Message-ID"]] = message["Subject"]
        mondays = [(START + number * WEEK).date() for number in range(self.plan.weeks)]
        for monday in sorted({*mondays, *by_week}):
            subjects = list(by_week[monday].values())
            corrections = sum(subject.startswith("Corrected") for subject in subjects)
            if monday not in mondays or len(subjects) - corrections != 1 or corrections > 1:
                faults.append(f"The week of {monday} got these mails: {subjects}")
            counts.update({"weeks mailed": bool(subjects), "corrections": corrections})
            for subject in subjects:
                counts["incomplete mails"] += "incomplete" in subject.lower().partition(";")[0]
                self.check_claim(monday, subject)

    def check_claim(self, monday: date, subject):
        claim = re.search(r"down (\d+)%|No agent steps", subject)
        if claim and "Incomplete" not in subject:
            true_fall = 100 - 100 * self.true_tokens[monday] / (self.true_tokens[monday - WEEK] or 1)
            self.found.counts["savings claimed"] += 1
            if int(claim[1] or 100) > true_fall + 1:
                self.found.faults.append(f"The week of {monday} fell by {true_fall:.0f}%, but it said: {subject}")
        if rise := re.search(r"up (\d+)%", subject):
            true_rise = 100 * self.true_tokens[monday] / (self.true_tokens[monday - WEEK] or 1) - 100
            if int(rise[1]) > true_rise + 1:
                self.found.faults.append(f"The week of {monday} rose by {true_rise:.0f}%, but it said: {subject}")


def simulate(folder, plan, seed):
    scratch = {name: str(folder / "unused") for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("SEATMETER", "XDG_", "PI_", "OPENRIG_"))}
    with (
        mock.patch.dict(os.environ, environment | scratch | {"SEATMETER_HOME": str(folder / "home")}, clear=True),
        mock.patch.object(output, "write_report", partial(output.write_report, printer=lambda html: b"%PDF-")),
        mail_server(folder, tls=None) as mailbox,
    ):
        return Simulation(folder, plan, seed, mailbox).live()
