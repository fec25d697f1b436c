"""The team's medians, which are all that one person's report tells of the others."""

from collections import defaultdict
from collections.abc import Collection, Sequence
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


def per_step(comparison: Comparison, groups: Sequence[Collection[str]]) -> list[PerStep]:
    """For each group of seats that worked, and whose steps have a price."""
    totals, boots = {seat.name: seat.after for seat in comparison.seats}, defaultdict[str, int](int)
    for content in comparison.contents_after:
        boots[content.seat] += content.carried_tokens * (content.group == "boot")
    found = []
    for seats in groups:
        total = Totals.of(totals[seat] for seat in seats if seat in totals)
        if total.cost_per_step and is_priced_enough(total.steps, total.unpriced_steps):
            boot = sum(boots[seat] for seat in seats) / total.steps
            found.append(PerStep(total.cost_per_step, total.context_tokens / total.steps, boot))
    return found


def team_median(
    team: Comparison, own: frozenset[str], people: Collection[frozenset[str]], placed: Sequence[SeatOnMachine]
) -> PerStep | None:
    """Each person counts once. Other seats count once for each machine, since one colleague may run several."""
    owners: dict[str, object] = {row.seat: row.machine for row in sorted(placed, key=lambda row: row.last_step_at)}
    owners |= {seat: seats for seats in people for seat in seats}
    groups = defaultdict(list)
    for seat in owners.keys() - own:
        groups[owners[seat]].append(seat)
    others = per_step(team, list(groups.values()))
    if len(others) < _FEWEST_OTHERS:
        return None
    everyone = [vars(each).values() for each in (*others, *per_step(team, [own]))]
    return PerStep(*map(median, zip(*everyone, strict=True)))


def median_section(own: Comparison, team: PerStep | None) -> Section | None:
    if not team or not (yours := per_step(own, [own.team.members])):
        return None
    rows = [
        [name, words.unit_usd(each.cost_usd), words.tokens(each.context_tokens), words.tokens(each.boot_tokens)]
        for name, each in (("You", yours[0]), ("The team's median", team))
    ]
    return Section("Beside the team", Table(["A step", "Cost", "Tokens", "Of those, boot"], rows), obvious=True)
