"""Leaves an ordinary team's Seatmeter alone for some weeks, and compares what it said with what was true.

Only the world is made up: the transcripts, the machines, the clock and the mail server's moods. The laptops and the CI
runners really push, each through its own login. `run` and `status` are the real ones, but no PDF is drawn.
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
from datetime import datetime, timedelta
from email import message_from_bytes, policy
from unittest import mock

from psycopg.conninfo import make_conninfo

from seatmeter.cli import main as cli
from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import connect
from tests.mailserver import mail_server
from tests.ordinary_team import DAY, START, WEEK, Person, SimulatedMachine, ordinary_people
from tests.scratch import impersonal_environment

HOUR = timedelta(hours=1)


@dataclass
class Plan:
    """The team, and when things go wrong, in days from the start. A span is (from, to)."""

    weeks: int
    people: list[Person]
    server_outages: list[tuple[float, float]] = field(default_factory=list)
    mail_outages: list[tuple[float, float, str]] = field(default_factory=list)
    # A day, and by how many days the clock of its evening's run is wrong.
    clock_jumps: dict[int, float] = field(default_factory=dict)
    lost_clusters: list[float] = field(default_factory=list)
    # The days on which a runner has wrong settings.
    failed_runners: list[int] = field(default_factory=list)


def random_plan(weeks, seed, has_faults):
    dice = random.Random(seed)
    people = ordinary_people(weeks, dice)
    if not has_faults:
        return Plan(weeks, people)

    def spans(times, longest):
        starts = [dice.uniform(7, weeks * 7 - 7) for _ in range(times)]
        return [(start, min(start + dice.uniform(1, longest), weeks * 7)) for start in starts]

    for person in people:
        person.broken_schedule = spans(weeks // 26, 12)
    trip = dice.uniform(7, max(7, weeks * 7 - 50))
    people[0].broken_schedule.append((trip, trip + 42))
    replies = ["451 Try later", "554 5.7.1 Relay access denied", "hang up"]
    return Plan(
        weeks,
        people,
        server_outages=spans(weeks // 8, 12),
        mail_outages=[
            (week * 7, week * 7 + dice.uniform(0.4, 3), dice.choice(replies))
            for week in dice.sample(range(1, weeks), weeks // 6)
        ],
        clock_jumps={
            week * 7 + dice.randrange(7): dice.choice([-365, -30, -3, 3, 7, 30, 1100])
            for week in dice.sample(range(1, weeks), weeks // 5)
        },
        lost_clusters=[start for start, _ in spans(max(1, weeks // 16), 1)],
        failed_runners=[week * 7 + dice.randrange(5) for week in dice.sample(range(1, weeks), weeks // 16)],
    )


@dataclass
class Findings:
    """`faults` is empty if Seatmeter kept its promises. `counts` says how much it went through."""

    faults: list[str] = field(default_factory=list)
    counts: Counter = field(default_factory=Counter)
    subjects: list[str] = field(default_factory=list)
    # How often `status` gave each problem, without its figures.
    problems: Counter = field(default_factory=Counter)


def _within(spans, now):
    return any(start <= (now - START) / DAY < end for start, end, *_ in spans)


class Simulation:
    def __init__(self, folder, plan, seed, mailbox):
        self.folder, self.plan, self.dice, self.mailbox = folder, plan, random.Random(seed), mailbox
        self.home, self.cluster, self.found = folder / "home", ExitStack(), Findings()
        self.server, self.mount = SimulatedMachine("server", folder / "server", self.dice), folder / "mount"
        self.laptops = {}
        # All that was done, what the database should hold of it, and what its latest backup should.
        self.sessions, self.surviving, self.backed_up, self.latest_backup = [], set(), set(), None
        # Each mail, with its report.json if it is a week's, and the machines that had pushed by then.
        self.mails, self.known = [], {"server", "ci"}
        self.home.mkdir(exist_ok=True)
        self.mount.mkdir()
        self.settings = (
            f'timezone = "UTC"\n[mail]\nto = "team@example.com"\nfrom = "meter@example.com"\nsmtp = "{mailbox.url}"\n'
            f'[machines.server]\npath = "{self.mount}"\n[machines.ci]\ntemporary = true\n'
        )

    def live(self):
        with self.cluster:
            self.start_cluster()
            self.work(self.server, START + HOUR, (1, 1), seat="lead")
            self.run(START + 2 * HOUR)
            with connect(self.conninfo) as db:
                db.execute("select allow_push('pushers')")
            for day in range(self.plan.weeks * 7 + 4):
                if day % 7 == 0:
                    pace = self.dice.choice([(3, 6), (3, 6), (3, 6), (1, 2)])
                self.live_a_day(day, pace)
            self.check_steps()
        self.check_mails()
        return self.found

    def start_cluster(self):
        """Holding it open spares each run the start and the stop, and lets the laptops reach it."""
        self.conninfo = self.cluster.enter_context(private_cluster(self.home / "postgres"))
        with connect(self.conninfo) as db:
            db.execute("alter system set fsync = off")
            db.execute("select pg_reload_conf()")
            db.execute("create role pushers")
            for login in ("ci", *(person.name for person in self.plan.people)):
                db.execute(f"create role {login} login in role pushers")

    def live_a_day(self, day, pace):
        """The hub runs each evening, and on Monday at the mail's time and when its wait for laptops ends."""
        midnight, is_weekday = START + day * DAY, day % 7 < 5
        at_work = [p for p in self.plan.people if is_weekday and day not in p.leave and day >= p.joins - 10]
        if day and day % 7 == 0:
            self.run(midnight + 8 * HOUR)
        for person in at_work:
            # The sync of other mornings would bring what the evening's does.
            if day % 7 == 0 or day - 1 in person.leave:
                self.use_laptop(person, midnight + 9 * HOUR, (1, 1))
        if day and day % 7 == 0:
            self.run(midnight + 12 * HOUR)
        for person in at_work:
            self.use_laptop(person, midnight + 16 * HOUR, pace)
            if self.dice.random() < 0.3:
                self.use_laptop(person, midnight + 17 * HOUR, pace, shuts_the_lid=True)
        for seat in ("lead", "builder") if is_weekday else ():
            self.work(self.server, midnight + 15 * HOUR, pace, seat=seat)
        if is_weekday and (self.dice.random() < 0.5 or day in self.plan.failed_runners):
            self.run_a_job(day, pace)
        self.run(midnight + 20 * HOUR, self.plan.clock_jumps.get(day, 0))

    def work(self, machine, at, pace, **how):
        self.sessions.append(machine.work(at, self.dice.randint(*pace), **how))

    def use_laptop(self, person, at, pace, shuts_the_lid=False):
        day = (at - START).days
        name = person.name + ("-new" if person.new_laptop and day >= person.new_laptop else "")
        if name not in self.laptops:
            self.laptops[name] = SimulatedMachine(name, self.folder / name, self.dice, person.keeps_days)
        seat = "builder" if person.borrows_a_seat and day % 30 == 1 else None
        self.work(self.laptops[name], at, pace, client=self.dice.choice(person.clients), seat=seat)
        if day >= person.joins and not shuts_the_lid and not _within(person.broken_schedule, at):
            self.push(self.laptops[name], person.name, at + HOUR / 2)

    def run_a_job(self, day, pace):
        at = START + day * DAY + 18 * HOUR
        runner = SimulatedMachine("ci", self.folder / f"runner-{day}", self.dice)
        self.work(runner, at, pace)
        if fails := day in self.plan.failed_runners:
            (runner.home / "seatmeter.toml").write_text("[machines")
        self.push(runner, "ci", at + HOUR / 10, exits=2 if fails else 0)
        shutil.rmtree(runner.folder)

    def push(self, machine, login, now, exits=0):
        environment = {
            "SEATMETER_HOME": str(machine.home),
            "CLAUDE_CONFIG_DIR": str(machine.claude),
            "CODEX_HOME": str(machine.codex),
            "SEATMETER_DATABASE_URL": make_conninfo(self.conninfo, user=login),
        }
        with mock.patch.dict(os.environ, environment):
            self.command(now, "sync", allowed=[exits])
        self.surviving.update(() if exits else machine.files.values())
        self.known.add(machine.name)
        self.found.counts["pushes"] += 1

    def command(self, now, *arguments, allowed=(0, 3)):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as errors:
            try:
                cli.run(["--now", now.isoformat(), *arguments])
            except SystemExit as exit:
                code = exit.code or 0
        if code not in allowed:
            self.found.faults.append(f"`{arguments[0]}` at {now} ended with {code}: {errors.getvalue()}")
        return code, out.getvalue()

    def run(self, now, days_wrong=0):
        plan, counts = self.plan, self.found.counts
        if sum(START + lost * DAY <= now for lost in plan.lost_clusters) > counts["lost clusters"]:
            self.lose_the_cluster()
        # A daily backup would take most of the simulation's time, so they are on only around a loss.
        backs_up = _within([(lost - 2, lost + 1) for lost in plan.lost_clusters], now)
        (self.home / "seatmeter.toml").write_text(f"{self.settings}[backup]\nenabled = {str(backs_up).lower()}")
        self.mailbox.replies.clear()
        for *span, reply in plan.mail_outages:
            if _within([span], now):
                self.mailbox.replies["DATA" if reply[0] != "5" else "team@example.com"] = reply
        (self.mount / "projects").unlink(missing_ok=True)
        if not _within(plan.server_outages, now):
            (self.mount / "projects").symlink_to(self.server.claude / "projects")
            self.surviving.update(self.server.files.values())
        self.command(now + days_wrong * DAY, "run")
        counts.update({"runs": 1, "runs at a wrong time": bool(days_wrong)})
        self.collect_mail()
        backups = automatic_backups(self.home / "backups")
        if backups and backups[0] != self.latest_backup:
            self.latest_backup, self.backed_up = backups[0], set(self.surviving)
            counts["backups taken"] += 1
        if now.hour == 20:
            code, out = self.command(now + HOUR / 10, "status", "--format", "json")
            counts.update({"checks of status": 1, "checks that gave 0": code == 0})
            self.found.problems.update(re.sub(r"\d+", "N", text)[:70] for text in json.loads(out)["problems"])

    def collect_mail(self):
        for mail in self.mailbox.messages[len(self.mails) :]:
            message = message_from_bytes(mail.content, policy=policy.default)
            files = sorted(self.home.glob("reports/*/report.json"), reverse=True)
            reports = (json.loads(file.read_text()) for file in files)
            report = next((r for r in reports if r["subject"] == message["Subject"]), None)
            self.mails.append((message, report, set(self.known)))

    def lose_the_cluster(self):
        self.cluster.close()
        shutil.rmtree(self.home / "postgres")
        self.start_cluster()
        self.surviving = set(self.backed_up)
        self.found.counts["lost clusters"] += 1

    def check_steps(self):
        query = "select session_id, count(*) from step join context using (context_key) group by session_id"
        with connect(self.conninfo) as db:
            stored = Counter(dict(db.execute(query).fetchall()))
        expected = Counter({session.id: session.steps for session in self.surviving})
        self.found.counts.update({"steps": sum(s.steps for s in self.sessions), "surviving steps": expected.total()})
        if stored != expected:
            missing, extra = expected - stored, stored - expected
            self.found.faults.append(f"{missing.total()} steps are missing, and {extra.total()} are too many.")

    def check_mails(self):
        by_week, counts, faults = defaultdict(dict), self.found.counts, self.found.faults
        hangs_up = [outage for outage in self.plan.mail_outages if outage[2] == "hang up"]
        for message, report, known in self.mails:
            if not report:
                continue
            monday = datetime.fromisoformat(report["week"]["start"])
            if message["Message-ID"] in by_week[monday]:
                counts["copies after a hang-up"] += 1
                if not _within(hangs_up, message["Date"].datetime):
                    faults.append(f"The week of {monday} was mailed twice.")
                continue
            by_week[monday][message["Message-ID"]] = str(message["Subject"])
            self.check_claim(message, report, known)
        mondays = [START + number * WEEK for number in range(self.plan.weeks)]
        for monday in sorted({*mondays, *by_week}):
            subjects = list(by_week[monday].values())
            corrections = sum(subject.startswith("Corrected") for subject in subjects)
            if monday not in mondays or len(subjects) - corrections != 1 or corrections > 1:
                faults.append(f"The week of {monday} got these mails: {subjects}")
            if corrections and len({tuple(re.findall(r"\$[\d.,]*\d", subject)) for subject in subjects}) == 1:
                faults.append(f"A correction repeated its figures: {subjects}")
            counts.update({"weeks mailed": bool(subjects), "corrections": corrections})
            counts["incomplete mails"] += sum("incomplete" in subject.lower() for subject in subjects)
            self.found.subjects += [f"{monday:%b %d}  {subject}" for subject in subjects]

    def check_claim(self, message, report, known):
        """Holds the subject's figures to all that was really done, less the machines and seats that the mail names."""
        subject, counts = str(message["Subject"]), self.found.counts
        if any(re.search(rf"\b{person.name}\b", subject) for person in self.plan.people):
            self.found.faults.append(f"A subject names a person: {subject}")
        if report["change"] is None:
            return
        machines, seats = report["left_out"]["machines"], report["left_out"]["seats"]
        kept = [s for s in self.sessions if s.machine in known.difference(machines) and s.seat not in seats]
        starts = (datetime.fromisoformat(report[week]["start"]) for week in ("previous_week", "week"))
        before, after = (sum(s.usd for s in kept if start <= s.at < start + WEEK) for start in starts)
        counts.update(
            {"changes claimed": 1, "falls claimed": report["change"] < 0, "on fewer machines": bool(machines)}
        )
        said = re.search(r"(up|down) (\d+)%", subject)
        percent = 100 * report["change"] if not said else int(said[2]) * (1 if said[1] == "up" else -1)
        text = message.get_body(["plain"]).get_content()
        unnamed = [name for name in machines[:3] if name not in text]
        is_true = abs(after / before - 1 - report["change"]) < 1e-6 and abs(percent - 100 * report["change"]) <= 0.5001
        if unnamed or not is_true or bool(machines) != bool(re.search(r"on \d+ of \d+ machines", subject)):
            truth = f"went from ${before:.2f} to ${after:.2f} without {machines}"
            self.found.faults.append(f"The week of {report['week']['start']} {truth}, but it said: {subject}")


def simulate(folder, plan, seed):
    scratch = {name: str(folder / "unused") for name in ("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME")}
    environment = impersonal_environment()
    with (
        mock.patch.dict(os.environ, environment | scratch | {"SEATMETER_HOME": str(folder / "home")}, clear=True),
        mock.patch("seatmeter.job.weekly.issuing.print_pdf", lambda html: b"%PDF-"),
        mail_server(folder, tls=None) as mailbox,
    ):
        return Simulation(folder, plan, seed, mailbox).live()
