"""Chooses the remedies that are worth most, so that no two of them claim the same dollar."""

from collections.abc import Collection
from typing import NamedTuple

from msgspec.structs import replace

from seatmeter.reports.advice.policies.policy import WHOLE_COST, CostPart, Remedy
from seatmeter.reports.advice.savings import Saving, Savings
from seatmeter.reports.advice.what_if import WhatIf

MOST_FINDINGS = 3
LEAST_USD = 5
# A seat that gains less than this share of what the first gains would only blur the finding.
_SHARE_OF_THE_FIRST = 0.05


class Claim(NamedTuple):
    remedy: Remedy
    savings: Savings

    def is_among(self, findings: Collection[tuple[str, str]]) -> bool:
        """By its policy and the seat that gains most."""
        return (self.remedy.name, next(iter(self.savings.by(lambda saving: saving.seat)))) in findings


def best_claims(what_if: WhatIf, worn_out: Collection[tuple[str, str]] = ()) -> list[Claim]:
    """Takes the greatest saving, and then weighs the others against the cost that it leaves.

    A claim that is worn out will be only a line, so it takes none of the places.
    """
    unclaimed, claims, places = _UnclaimedCost(what_if), list[Claim](), MOST_FINDINGS
    candidates = _candidates(what_if)
    while candidates and places:
        weighed = [Claim(remedy, _worthwhile(unclaimed.left_for(remedy, savings))) for remedy, savings in candidates]
        best = max(weighed, key=lambda claim: round(claim.savings.usd, 6))
        if best.savings.usd < LEAST_USD:
            break
        claims.append(best)
        places -= not best.is_among(worn_out)
        unclaimed.take(best)
        candidates = [_without_rivalry(claim, best) for claim in candidates if claim.remedy is not best.remedy]
    return claims


def _candidates(what_if: WhatIf) -> list[Claim]:
    remedies = {name: policy for name, policy in what_if.policies.items() if isinstance(policy, Remedy)}
    by_seat = {name: _within_reach(what_if, remedy).by(lambda saving: saving.seat) for name, remedy in remedies.items()}

    def gives_way(remedy: Remedy, seat: str, own: Savings) -> bool:
        return remedy.gives_way(own) and any(
            rival.usd >= max(own.usd / 2, LEAST_USD) for name in remedy.rivals if (rival := by_seat[name].get(seat))
        )

    claims = []
    for name, remedy in remedies.items():
        kept = [own for seat, own in by_seat[name].items() if not gives_way(remedy, seat, own)]
        claims.append(Claim(remedy, Savings.of(kept)))
    return claims


def _within_reach(what_if: WhatIf, remedy: Remedy) -> Savings:
    """The savings in those clients that have an action for the remedy, or for the cause of that saving."""
    savings = what_if.savings.get(remedy.name, Savings([]))

    def has_action(saving: Saving) -> bool:
        actions = what_if.clients[saving.runtime].remedies
        return remedy.name in actions or ".".join([remedy.name, *saving.names[:1]]) in actions

    return Savings([*filter(has_action, savings.contexts)])


def _worthwhile(savings: Savings) -> Savings:
    """Only the seats, and of a seat only the clients, for which the change is worth making."""
    groups = savings.by(lambda saving: (saving.seat, saving.runtime))
    most = max((own.usd for own in groups.values()), default=0)
    return Savings.of(own for own in groups.values() if own.usd > 0 and own.usd >= _SHARE_OF_THE_FIRST * most)


def _without_rivalry(claim: Claim, taken: Claim) -> Claim:
    if taken.remedy.name not in claim.remedy.rivals and claim.remedy.name not in taken.remedy.rivals:
        return claim
    advised = {saving.seat for saving in taken.savings.contexts}
    return Claim(claim.remedy, Savings([saving for saving in claim.savings.contexts if saving.seat not in advised]))


class _UnclaimedCost:
    """The share of each context's boot, history and output that no finding has claimed yet."""

    def __init__(self, what_if: WhatIf) -> None:
        self._usd: dict[tuple[int, CostPart], float] = {}
        for key, cost in what_if.costs.items():
            parts = cost.boot_usd, cost.cost_usd - cost.boot_usd - cost.output_usd, cost.output_usd
            self._usd |= {(key, part): usd for part, usd in zip(WHOLE_COST, parts, strict=True)}
        self._left = dict(self._usd)

    def left_for(self, remedy: Remedy, savings: Savings) -> Savings:
        """A saving shrinks with the parts that it comes out of: half the history leaves half the large files."""

        def scaled(saving: Saving) -> Saving:
            whole, left = (self._sum(usd, remedy, saving) for usd in (self._usd, self._left))
            return replace(saving, usd=saving.usd * left / whole) if whole > 0 else saving

        return Savings([scaled(saving) for saving in savings.contexts])

    def take(self, claim: Claim) -> None:
        for saving in claim.savings.contexts:
            left = self._sum(self._left, claim.remedy, saving)
            for part in claim.remedy.saves_on if left > 0 and saving.usd > 0 else ():
                self._left[saving.context_key, part] *= max(1 - saving.usd / left, 0)

    @staticmethod
    def _sum(usd: dict[tuple[int, CostPart], float], remedy: Remedy, saving: Saving) -> float:
        return sum(usd[saving.context_key, part] for part in remedy.saves_on)
