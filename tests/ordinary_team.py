"""The made-up machines of tests/year.py: what their agents write, what their clients delete, and what it all cost."""

import json
import os
import random
import uuid
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests import lines
from tests.rollouts import Rollout

START = datetime(2027, 1, 4, tzinfo=UTC)
DAY, WEEK = timedelta(days=1), timedelta(days=7)


@dataclass
class Person:
    """Days count from the start. A span is (from, to)."""

    name: str
    clients: tuple[str, ...] = ("claude",)
    keeps_days: int = 30
    leave: set[int] = field(default_factory=set)
    # They have worked for ten days by the time that they first push.
    joins: int = 0
    # From this day they have a new laptop, with another name and the same login.
    new_laptop: int | None = None
    # Whether they now and then run the server's `builder` on their own laptop.
    borrows_a_seat: bool = False
    # A fault: they work on, and nothing is pushed.
    broken_schedule: list[tuple[float, float]] = field(default_factory=list)


def ordinary_people(weeks, dice):
    """Six, and a seventh who joins. Each has 25 days of leave in 52 weeks, five of them in the last."""
    people = [
        Person("ann", borrows_a_seat=True),
        Person("bob", ("claude", "codex")),
        Person("cleo", ("codex",)),
        Person("dan", keeps_days=7),
        Person("eve", ("claude", "bedrock")),
        Person("finn", new_laptop=dice.randrange(weeks * 3, weeks * 5)),
        Person("gus", joins=dice.randrange(weeks * 2, weeks * 4)),
    ]
    for person in people:
        long = dice.randrange(1, 48)
        away = {long, long + 1, dice.choice([week for week in range(1, 51) if week not in (long, long + 1)]), 51}
        single_days = dice.sample([day for day in range(7, 357) if day % 7 < 5 and day // 7 not in away], 5)
        person.leave = {week * 7 + day for week in away for day in range(5)} | set(single_days)
    return people


@dataclass(frozen=True)
class Session:
    id: str
    machine: str
    seat: str
    at: datetime
    steps: int
    usd: float


class SimulatedMachine:
    """`files` holds the sessions that are still on its disk."""

    def __init__(self, name: str, folder: Path, dice: random.Random, keeps_days=30):
        self.name, self.folder, self.dice, self.keeps_days = name, folder, dice, keeps_days
        self.claude, self.codex, self.home = folder / "claude", folder / "codex", folder / "home"
        self.files: dict[Path, Session] = {}
        self.home.mkdir(parents=True)
        (self.home / "machine-name").write_text(folder.name)

    def work(self, at, steps, client="claude", seat=None):
        outputs = [self.dice.randint(5, 15) * 1000 for _ in range(steps)]
        file, id, usd = self._codex(at, outputs) if client == "codex" else self._claude(at, outputs, client, seat)
        os.utime(file, (at.timestamp(), at.timestamp()))
        self.files[file] = Session(id, self.name, seat or self.name, at, steps, usd)
        return self.files[file]

    def _claude(self, at, outputs, client, seat):
        """Claude Code cleans up as it starts."""
        for file, session in list(self.files.items()):
            if file.is_relative_to(self.claude) and at - session.at > self.keeps_days * DAY:
                file.unlink()
                del self.files[file]
        id = str(uuid.UUID(int=self.dice.getrandbits(128)))
        model = "global.anthropic.claude-opus-4-8" if client == "bedrock" else "claude-opus-4-8"
        records = [lines.seat(seat, id)] if seat else []
        records += [lines.step(at, id, output=tokens, model=model) for tokens in outputs]
        file = self.claude / "projects/-work" / f"{id}.jsonl"
        file.parent.mkdir(parents=True, exist_ok=True)
        (self.claude / "settings.json").write_text(json.dumps({"cleanupPeriodDays": self.keeps_days}))
        file.write_text("".join(json.dumps(record) + "\n" for record in records))
        return file, id, sum(outputs) * 25e-6

    def _codex(self, at, outputs):
        thread = Rollout((at - lines.MONDAY).total_seconds() - self.dice.uniform(100, 600)).turn(model="gpt-5.4")
        for tokens in outputs:
            thread.answer(1000, 0, tokens)
        return thread.write(self.codex), thread.id, sum(outputs) * 15e-6 + len(outputs) * 1000 * 2.5e-6
