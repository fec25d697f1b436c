"""A made-up seat whose setup can change. The same seed gives the same work on any setup, so the truth is known."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from random import Random

from tests import lines

START = datetime(2026, 11, 16, tzinfo=UTC)
OPUS, SONNET, HAIKU = "claude-opus-4-8", "claude-sonnet-4-6", "claude-haiku-4-5"
# Dollars a million tokens of input. Output costs five times that, and fast mode twice.
_RATES = {OPUS: 5, SONNET: 3, HAIKU: 1}
_SHARED = 12_000


@dataclass(frozen=True)
class Setup:
    model: str = OPUS
    effort: str = "medium"
    boot: int = 30_000
    server: int = 0
    hour: bool = True
    compact_at: int = 600_000
    fast: bool = False
    # The update that brought the boot, on top of the routine ones.
    release: int = 1


class Seat:
    """`standing` keeps one context for good. Otherwise each task has its own, and `odd_share` of them an odd setup."""

    def __init__(self, name, seed, standing=False, tasks_a_day=4, odd_share=1 / 16):
        self.odd_share = odd_share
        self.name, self.seed, self.standing, self.tasks_a_day = name, seed, standing, tasks_a_day

    def work(self, weeks, before, after=None, at=None):
        """Returns the transcript's lines, and the time and cost of each step."""
        random, self.lines, self.costs, self.session = Random(self.seed), [], [], None
        for day in (day for day in range(7 * weeks) if day % 7 < 5):
            count = random.randint(self.tasks_a_day // 2, self.tasks_a_day * 3 // 2)
            self.now = START + timedelta(day, hours=8)
            for task in range(count):
                planned = START + timedelta(day, hours=8 + 10 * task / count)
                self.now = max(self.now, planned)
                setup = after if after and planned >= at else before
                odd = random.choice([{"model": HAIKU}, {"effort": "max"}, {"boot": 52_000}, {"fast": True}])
                if random.random() < self.odd_share and not self.standing:
                    setup = replace(setup, **odd)
                self._task(Random(random.random()), setup, f"{self.name}-{day}-{task}", f"2.{setup.release}.{day // 4}")
        return self.lines, self.costs

    def _task(self, random, setup, session, version):
        boot = setup.boot + setup.server + random.randrange(300)
        if self.session is None or not self.standing:
            self.session, self.size, self.cached, self.last = session, boot, _SHARED, None
            tools = {"Bash": "x" * 300} | ({"mcp__tracker__find": "x" * 300} if setup.server else {})
            self.lines += [lines.seat(self.name, session), lines.shape("x" * 300, tools, session)]
        helpers = random.choice([0, 0, 0, 1, 3])
        for index in range(round(random.lognormvariate(2.9, 0.6)) + 1):
            if index % 6 == 0:
                self.now += timedelta(minutes=min(random.lognormvariate(1, 1.2), 70))
                self.lines.append(lines.prompt(self.now, self.session, "x" * (chars := random.randrange(40, 900))))
                self.size += chars // 3
            if self.size > setup.compact_at:
                self.lines.append(lines.compaction(self.now + timedelta(seconds=5), self.session))
                self.size, self.cached = boot + 12_000, _SHARED
            output = random.lognormvariate(5.7, 0.7) * {"low": 0.5, "medium": 1, "high": 2, "max": 3}[setup.effort]
            self._step(setup, round(output), version)
            self.size += round(output + random.lognormvariate(7, 0.8))
        for helper in range(helpers):
            agent = {"agentId": f"a{session}-{helper}", "attributionAgent": "Explore", "version": version}
            self.lines.append(lines.prompt(self.now, self.session, parentUuid=None, **agent))
            self.lines.append(lines.step(self.now, self.session, write=14_000, hour=False, model=HAIKU, **agent))
            self.costs.append((self.now, (14_000 * 1.25 + 500) / 1e6))

    def _step(self, setup, output, version):
        self.now += timedelta(seconds=15)
        lifetime = timedelta(minutes=60 if setup.hour else 5)
        if self.last and (self.now - self.last[0] > lifetime or self.last[1] != setup.model):
            self.cached = _SHARED
        read, write = self.cached, self.size - self.cached
        self.cached, self.last = self.size, (self.now, setup.model)
        fast = setup.fast and setup.model == OPUS
        self.lines.append(
            lines.step(
                self.now, self.session, read=read, write=write, hour=setup.hour, output=output, model=setup.model,
                tools=["Edit"], usage={"speed": "fast" if fast else "standard"}, effort=setup.effort, version=version,
            )
        )  # fmt: skip
        tokens = read / 10 + write * (2 if setup.hour else 1.25) + 5 * output
        self.costs.append((self.now, tokens * _RATES[setup.model] * (1 + fast) / 1e6))
