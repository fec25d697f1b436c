"""A made-up agent whose cache behaves as its client's does, so that the same work can be run in two ways."""

import itertools
import random

from tests import lines
from tests.reports.advice.worked import QUEUE
from tests.rollouts import Rollout

CHARS_A_TOKEN = 2.7
_numbers = itertools.count()


def text(tokens):
    return "x" * round(tokens * CHARS_A_TOKEN)


class Agent:
    """Its context holds `size` tokens. Each step pays for them, and then adds its output and its tool's result."""

    def __init__(self, team, at, boot, lifetime):
        self.team, self.at, self.size, self.boot, self.lifetime, self.cached = team, at, boot, boot, lifetime, 0

    def wake(self, pause=30, said=QUEUE):
        self.at += pause
        self.cached *= pause < self.lifetime
        self.prompt(said)

    def step(self, tool="Edit", result=200, output=200):
        self.at += 10
        self.respond(tool, result, output)
        self.cached, self.size = self.size, self.size + output + result

    def compact(self, summary=10_000):
        """Returns the tokens that the compaction's own call reads and writes, which no line here records."""
        read, self.size, self.cached = self.size, self.boot + summary, 0
        self.mark_compaction()
        return read, summary


class ClaudeAgent(Agent):
    """Of its `boot`, `built_in` tokens are the client's own prompt and tools, and the rest are instructions."""

    def __init__(
        self,
        team,
        at,
        seat="builder",
        boot=20_000,
        servers=(),
        skills=(),
        tools=(),
        lifetime=3600,
        built_in=20_000,
        **fields,
    ):
        super().__init__(
            team, at, boot + sum(sum(dict(extra).values()) for extra in (servers, skills, tools)), lifetime
        )
        self.session, self.fields = f"s{next(_numbers)}", fields
        built_in = min(built_in, boot)
        tools = {name: text(size) for name, size in dict(tools).items()}
        tools |= {f"mcp__{name}__find": text(size) for name, size in dict(servers).items()}
        shape = lines.shape(text(built_in * 0.2), {"Read": text(built_in * 0.8)} | tools, self.session)
        self.lines = [lines.seat(seat, self.session), shape]
        listing = "\n".join(f"- {name}: {text(size)}" for name, size in dict(skills).items())
        for kind, said in (("skill_listing", listing), ("instructions", text(boot - built_in))):
            if said:
                self.lines.append(line := lines.attachment(kind, at, self.session, said, parentUuid=None, **fields))
                line["attachment"] |= {"names": [*dict(skills)], "content": said}

    def prompt(self, said):
        self.lines.append(lines.prompt(self.at, self.session, said, **self.fields))

    def respond(self, tool, result, output):
        id = f"toolu_{next(_numbers):012}"
        given = {"Bash": {"command": "pytest"}, "Part": {"limit": 100}, "Skill": {"skill": "release"}}.get(tool, {})
        calls = [lines.call("Read" if tool == "Part" else tool, id, **given)] if tool else []
        tokens = {"read": self.cached, "write": self.size - self.cached, "hour": self.lifetime > 300, "output": output}
        self.lines.append(lines.step(self.at, self.session, tools=calls, **tokens, **self.fields))
        if tool:
            self.lines.append(lines.tool_result(self.at + 1, self.session, call=id, output=text(result), **self.fields))

    def mark_compaction(self):
        self.lines.append(lines.compaction(self.at + 2, self.session))

    def close(self):
        self.team.write(f"{self.session}.jsonl", *self.lines)


class CodexAgent(Agent):
    """It pays no cache writes: what it does not read from the cache is plain input."""

    def __init__(self, team, at, boot=20_000, model="gpt-5.5"):
        super().__init__(team, at, boot, 3600)
        self.rollout, self.model = Rollout(at), model

    def prompt(self, said):
        self.rollout.at = self.at
        self.rollout.turn(said, self.model)

    def respond(self, tool, result, output):
        self.rollout.at = self.at
        if tool == "Bash":
            self.rollout.call("exec_command", text(result), cmd="pytest")
        elif tool:
            self.rollout.call("apply_patch", text(result))
        else:
            self.rollout.message("assistant", "Nothing.")
        self.rollout.usage(self.size, self.cached, output)

    def mark_compaction(self):
        self.rollout.line("compacted", message="")

    def close(self):
        self.rollout.write(self.team.codex)


def carry(agent, *first, steps=600, said=QUEUE):
    """The agent takes the `first` steps, and then so many that add nothing."""
    agent.wake(said=said)
    for tool, result in [*first, *[("Edit", 0)] * steps]:
        agent.step(tool, result, output=0)
    agent.close()


def work(agent, tasks=4, steps=20, pause=30, output=1.0, file_limit=None, shell_limit=None, seed=1):
    """The same tasks for the same seed: edits, reads of whole files and test runs, some of them long."""
    chance = random.Random(seed)
    for _ in range(tasks):
        agent.wake(pause)
        for _ in range(steps):
            tool = chance.choices(["Edit", "Read", "Bash"], [6, 2, 2])[0]
            result = 200 if tool == "Edit" else chance.choice([500, 1500, 7000, 12_000])
            wrote = round(chance.randint(100, 900) * output)
            if tool == "Read" and file_limit and result > file_limit:
                agent.step("Part", file_limit, wrote)
                tool, result, wrote = "Grep", 0, 0
            agent.step(
                tool, shell_limit if shell_limit and tool == "Bash" and result > 2 * shell_limit else result, wrote
            )
    agent.close()
