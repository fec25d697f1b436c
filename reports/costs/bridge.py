"""The six causes of a difference in cost, and the lines in which they are shown."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import NamedTuple


class Wording(NamedTuple):
    label: str
    reason: str


CAUSES = {
    "steps": "Steps",
    "context": "Context",
    "rebuilds": "Rebuilds",
    "new_input": "New input",
    "output": "Output",
    "rates": "Rates",
}
_ROSE = {
    "steps": Wording("More steps", "more steps"),
    "context": Wording("More history per step", "contexts got longer"),
    "rebuilds": Wording("More cache rebuilds", "more cache rebuilds"),
    "new_input": Wording("More new input", "more new input a step"),
    "output": Wording("More output", "more output a step"),
    "rates": Wording("Dearer models or rates", "dearer models or rates"),
    "mix": Wording("Steps in dearer seats", "work moved to dearer seats"),
}
_FELL = {
    "steps": Wording("Fewer steps", "fewer steps"),
    "context": Wording("Less history per step", "contexts got shorter"),
    "rebuilds": Wording("Fewer cache rebuilds", "fewer cache rebuilds"),
    "new_input": Wording("Less new input", "less new input a step"),
    "output": Wording("Less output", "less output a step"),
    "rates": Wording("Cheaper models or rates", "cheaper models or rates"),
    "mix": Wording("Steps in cheaper seats", "work moved to cheaper seats"),
}


def wording(cause: str, usd: float, added_steps: int) -> Wording:
    """A team's steps can cost less though there are more of them, when they move between seats."""
    return (_ROSE if usd > 0 else _FELL)["mix" if cause == "steps" and usd * added_steps <= 0 else cause]


@dataclass(frozen=True)
class Bridge:
    steps: float = 0
    context: float = 0
    rebuilds: float = 0
    new_input: float = 0
    output: float = 0
    rates: float = 0

    @classmethod
    def sum_of(cls, bridges: Iterable["Bridge"]) -> "Bridge":
        return cls(*map(sum, zip(*map(astuple, bridges), strict=True)))

    def main_cause(self) -> str:
        """The cause that pushed hardest in the direction that the cost went."""
        direction = 1 if sum(astuple(self)) >= 0 else -1
        return max(CAUSES, key=lambda cause: getattr(self, cause) * direction)
