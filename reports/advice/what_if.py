"""A period's own steps, replayed under each policy and priced."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from seatmeter.client import Client
from seatmeter.db.database import Connection
from seatmeter.reports.advice.policies.agents import CheaperModel
from seatmeter.reports.advice.policies.history import LessOutput
from seatmeter.reports.advice.policies.policy import Parameters, Policy
from seatmeter.reports.advice.policies.registry import POLICIES
from seatmeter.reports.advice.savings import ContextCost, Saving, Savings
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.periods import Period

_WORTH_A_ROW = 0.02
_MOST_ROWS = 6
_PRICED_ALONE = "Each policy is priced alone, on the same work at the same rates. The savings overlap and do not add."


@dataclass(frozen=True)
class PolicySaving:
    """`seat` is the one that would gain most, or '' where that says nothing."""

    policy: Policy
    usd: float
    share: float
    seat: str

    @property
    def title(self) -> str:
        return self.policy.title


@dataclass(frozen=True)
class WhatIf:
    parameters: Parameters
    costs: dict[int, ContextCost]
    seat_costs: dict[str, float]
    savings: dict[str, Savings]
    # Those in which anything could have been saved, by runtime.
    clients: dict[str, Client]

    @cached_property
    def policies(self) -> dict[str, Policy]:
        return {policy.name: policy(self.parameters, tuple(self.clients.values())) for policy in POLICIES}

    @cached_property
    def total(self) -> ContextCost:
        return ContextCost.of(self.costs.values())

    @cached_property
    def ranked(self) -> list[PolicySaving]:
        """Each policy that would have made a difference, the greatest saving first."""
        ranked = []
        for name, savings in self.savings.items():
            seat, own = next(iter(savings.by(lambda saving: saving.seat).items()))
            has_most = len(self.seat_costs) > 1 and own.usd > savings.usd / 2 > 0
            policy = self.policies[name]
            # Less output also saves some that the logs left out, so it is set against a cost that holds that too.
            cost_usd = self.total.cost_usd + self.total.placeholder_usd * isinstance(policy, LessOutput)
            ranked.append(PolicySaving(policy, savings.usd, savings.usd / cost_usd, seat if has_most else ""))
        return ranked

    @property
    def for_the_report(self) -> list[PolicySaving]:
        """Those worth a row in the weekly report. A cheaper model for everything would head every week's list."""
        return [
            each for each in self.ranked if each.share >= _WORTH_A_ROW and not isinstance(each.policy, CheaperModel)
        ][:_MOST_ROWS]

    @property
    def title(self) -> str:
        if not self.for_the_report:
            return "What if: no policy would have saved much"
        best = self.for_the_report[0].title
        return f"What if: {best[0].lower()}{best[1:]} would have saved most"

    @property
    def assumptions(self) -> list[str]:
        return assumptions_of([each.policy for each in self.for_the_report])

    @property
    def totals(self) -> dict[str, float]:
        saved = {f"{name}_usd": self.savings[name].usd if name in self.savings else 0 for name in self.policies}
        return {"cost_usd": self.total.cost_usd, **saved}

    @property
    def seats(self) -> list[dict[str, Any]]:
        rows = {seat: dict.fromkeys(self.totals, 0.0) | {"cost_usd": usd} for seat, usd in self.seat_costs.items()}
        for name, savings in self.savings.items():
            for saving in savings.contexts:
                rows[saving.seat][f"{name}_usd"] += saving.usd
        return [{"seat": seat, **row} for seat, row in rows.items()]

    def as_json(self) -> dict[str, Any]:
        return {
            "policy": self.parameters,
            "assumptions": assumptions_of(self.policies.values()),
            "total": self.totals,
            "seats": self.seats,
        }


def assumptions_of(policies: Collection[Policy]) -> list[str]:
    return [_PRICED_ALONE, *(policy.full_assumption for policy in policies)]


def replay(db: Connection, period: Period, parameters: Parameters, seat: str | None = None) -> WhatIf:
    arguments = vars(parameters) | {"since": period.start, "until": period.end, "seat": seat}
    # The seat is chosen last, since its boot is set against the other seats'.
    of_seat = "where %(seat)s::text is null or seat = %(seat)s"
    contexts = db.execute(f"select * from context_costs(%(since)s, %(until)s) {of_seat}", arguments).fetchall()
    seat_costs: dict[str, float] = {}
    for row in contexts:
        seat_costs[row.seat] = seat_costs.get(row.seat, 0) + row.cost_usd
    named = ", ".join(f"{name} => %({name})s" for name in vars(parameters))
    rows = db.execute(f"select * from savings(%(since)s, %(until)s, {named}) {of_seat}", arguments)
    savings = Savings([Saving(**row._asdict()) for row in rows if seat_costs.get(row.seat)])
    clients = read_clients(db)
    return WhatIf(
        parameters,
        {row.context_key: ContextCost.of([row]) for row in contexts},
        dict(sorted(seat_costs.items(), key=lambda item: (-round(item[1], 6), item[0]))),
        savings.by(lambda saving: saving.policy),
        {saving.runtime: clients[saving.runtime] for saving in savings.contexts},
    )
