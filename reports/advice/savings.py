"""What each policy would have saved in each context of a period."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from statistics import median
from typing import TypeVar

from msgspec import Struct

from seatmeter.reports.costs.totals import Sums

Key = TypeVar("Key", bound=Hashable)


@dataclass(frozen=True)
class ContextCost(Sums):
    """`placeholder_usd` is the estimated output that the logs, and so `cost_usd`, leave out."""

    steps: int = 0
    unpriced_steps: int = 0
    cost_usd: float = 0
    boot_usd: float = 0
    output_usd: float = 0
    placeholder_usd: float = 0
    steps_without_output: int = 0


class Saving(Struct, frozen=True):
    """One policy in one context. A case is an occasion on which the policy would have acted, such as a pause.

    `tokens` is the size of a typical case, and `names` says what the cases were, such as the servers left unused.
    `names_usd` has the saving behind each of those names.
    """

    context_key: int
    context: str
    seat: str
    runtime: str
    policy: str
    usd: float
    cases: int
    tokens: float | None
    names: list[str]
    pauses: list[timedelta]
    names_usd: list[float]


@dataclass(frozen=True)
class Savings:
    """One policy in several contexts."""

    contexts: Sequence[Saving]

    @classmethod
    def of(cls, groups: Iterable["Savings"]) -> "Savings":
        return cls([saving for group in groups for saving in group.contexts])

    @property
    def usd(self) -> float:
        return sum(saving.usd for saving in self.contexts)

    @property
    def cases(self) -> int:
        return sum(saving.cases for saving in self.contexts)

    @property
    def mean_tokens(self) -> float:
        return sum((saving.tokens or 0) * saving.cases for saving in self.contexts) / (self.cases or 1)

    @property
    def most_tokens(self) -> float:
        return max(saving.tokens or 0 for saving in self.contexts)

    @property
    def median_pause(self) -> timedelta | None:
        seconds = [pause.total_seconds() for saving in self.contexts for pause in saving.pauses]
        return timedelta(seconds=median(seconds)) if seconds else None

    @property
    def dearest(self) -> Saving:
        return max(self.contexts, key=lambda saving: (round(saving.usd, 6), saving.context))

    @property
    def names(self) -> list[str]:
        """Those behind the most dollars first."""
        usd: defaultdict[str, float] = defaultdict(float)
        for saving in self.contexts:
            for name, name_usd in zip(saving.names, saving.names_usd, strict=True):
                usd[name] += name_usd
        return sorted(usd, key=lambda name: -round(usd[name], 6))

    def by(self, key: Callable[[Saving], Key]) -> dict[Key, "Savings"]:
        """The greatest saving first."""
        groups: dict[Key, list[Saving]] = {}
        for saving in self.contexts:
            groups.setdefault(key(saving), []).append(saving)
        ranked = sorted(groups.items(), key=lambda group: (-round(Savings(group[1]).usd, 6), str(group[0])))
        return {name: Savings(contexts) for name, contexts in ranked}
