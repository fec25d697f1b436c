"""The team's medians, which are all that one person's report tells of the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from statistics import median

from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.owned import SeatOnMachine
from seatmeter.reports.costs.totals import Totals, is_priced_enough
from seatmeter.reports.layout import words
from seatmeter.reports.layout.section import Section
from seatmeter.reports.layout.table import Table

# With fewer, a reader could tell whose figure the median is.
_FEWEST_OTHERS = 4


@dataclass(frozen=True)
class PerStep:
    cost_usd: float
    context_tokens: float
    boot_tokens: float


class SeatSums:
    """Each seat's totals, and the tokens of boot that its steps carried."""

    def __init__(self, comparison: Comparison) -> None:
        self._totals, self._boots = {seat.name: seat.after for seat in comparison.seats}, Counter[str]()
        for content in comparison.contents_after:
            self._boots[content.seat] += content.carried_tokens * (content.group == "boot")

    def per_step(self, groups: Iterable[Collection[str]]) -> list[PerStep]:
        """For each group of seats that worked, and whose steps have a price."""
        found = []
        for seats in groups:
            total = Totals.of(self._totals[seat] for seat in seats if seat in self._totals)
            if total.cost_per_step and is_priced_enough(total.steps, total.unpriced_steps):
                boot = sum(self._boots[seat] for seat in seats) / total.steps
                found.append(PerStep(total.cost_per_step, total.context_tokens / total.steps, boot))
        return found


class TeamMedians:
    """Each person counts once. Other seats count once for each machine, since one colleague may run several."""

    def __init__(self, team: Comparison, people: Collection[frozenset[str]], placed: Sequence[SeatOnMachine]) -> None:
        latest_last = sorted(placed, key=lambda row: row.last_step_at)
        self._owners: dict[str, object] = {row.seat: row.machine for row in latest_last}
        self._owners |= {seat: seats for seats in people for seat in seats}
        self._sums = SeatSums(team)

    def beside(self, own: frozenset[str]) -> PerStep | None:
        groups = defaultdict(list)
        for seat in self._owners.keys() - own:
            groups[self._owners[seat]].append(seat)
        others = self._sums.per_step(groups.values())
        if len(others) < _FEWEST_OTHERS:
            return None
        everyone = [vars(each).values() for each in (*others, *self._sums.per_step([own]))]
        return PerStep(*map(median, zip(*everyone, strict=True)))


def median_section(own: Comparison, team: PerStep | None) -> Section | None:
    if not team or not (yours := SeatSums(own).per_step([own.team.members])):
        return None
    rows = [
        [name, words.unit_usd(each.cost_usd), words.tokens(each.context_tokens), words.tokens(each.boot_tokens)]
        for name, each in (("You", yours[0]), ("The team's median", team))
    ]
    return Section("Beside the team", Table(["A step", "Cost", "Tokens", "Of those, boot"], rows), obvious=True)
