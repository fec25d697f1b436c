"""The random content of a wake-up: which tools, how many tokens, how long."""

from random import Random

from seatmeter.demo.conversation import HAIKU, OPUS, SONNET
from seatmeter.demo.subagents import SubagentPlan, ToolStep
from seatmeter.demo.tools import TOOLS, Tool

# Medians by kind: output tokens at medium effort, result tokens, seconds.
_TYPICAL = {
    "read": (190, 2900, 14),
    "edit": (640, 250, 35),
    "test": (200, 2300, 100),
    "ship": (260, 350, 25),
    "shell": (250, 1300, 40),
    "message": (330, 60, 15),
    "tracker": (150, 1900, 12),
    "wait": (70, 350, 20),
    "delegate": (380, 0, 0),
    "answer": (360, 0, 0),
}
_HIGH_EFFORT_OUTPUT = 1.35


class Workload:
    """`bulk` multiplies the size of tool results."""

    def __init__(self, random: Random, bulk: float = 1.0, tools: dict[str, list[Tool]] = TOOLS) -> None:
        self.effort = "medium"
        self._random = random
        self._bulk, self._tools = bulk, tools

    def around(self, median: float, spread: float = 0.6) -> int:
        """Heavy-tailed like real sizes, but capped so that a step's duration has a bound."""
        return max(1, round(median * min(4.0, self._random.lognormvariate(0, spread))))

    def pick(self, weights: dict[str, int]) -> str:
        return self._random.choices(list(weights), list(weights.values()))[0]

    def output(self, kind: str) -> int:
        return self.around(_TYPICAL[kind][0] * (_HIGH_EFFORT_OUTPUT if self.effort == "high" else 1))

    def turn(self, kind: str) -> ToolStep:
        _, result, seconds = _TYPICAL[kind]
        tool = self._random.choice(self._tools[kind])
        return ToolStep(tool, self.output(kind), self.around(result * self._bulk * tool.bulk), self.around(seconds))

    def runs(self) -> list[SubagentPlan]:
        """What one delegation starts: a search, a piece of real work, or a fan-out that is mostly boot."""
        match self.pick({"search": 5, "job": 2, "fan-out": 3}):
            case "search":
                return [self._run("Explore", 14_200, HAIKU, ["read"] * self._random.randint(3, 8))]
            case "job":
                kinds = ["read", "read", "edit", "edit", "test"]
                return [self._run("general-purpose", 31_400, SONNET, kinds)]
            case _:
                size = self._random.randint(3, 5)
                return [self._run("general-purpose", 31_400, OPUS, ["read"]) for _ in range(size)]

    def _run(self, agent_type: str, boot: int, model: str, kinds: list[str]) -> SubagentPlan:
        turns = [self.turn(kind) for kind in kinds]
        return SubagentPlan(
            agent_type,
            boot + self._random.randrange(200),
            [turn._replace(result=turn.result // 2) for turn in turns],
            self.output("answer"),
            model,
            leaves_steps=self._random.random() > 0.04,
        )
