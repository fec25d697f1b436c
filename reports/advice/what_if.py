"""A period's own steps, replayed under each policy and priced."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from psycopg.rows import class_row

from seatmeter.client import Client
from seatmeter.db.database import Connection, one
from seatmeter.reports.advice.policies.history import LessOutput
from seatmeter.reports.advice.policies.policy import Parameters, Policy
from seatmeter.reports.advice.policies.registry import POLICIES
from seatmeter.reports.advice.savings import ContextCost, Saving, Savings
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.periods import Period

_WORTH_A_ROW = 0.02
_MOST_ROWS = 7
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
    # The rows of context_costs(), by context.
    costs: dict[int, Any]
    seat_costs: dict[str, float]
    savings: dict[str, Savings]
    # Those in which anything could have been saved, by runtime.
    clients: dict[str, Client]

    def of_seats(self, seats: Collection[str]) -> "WhatIf":
        """These seats' part. Their boots have still been set against those of the whole team."""
        own = Savings([saving for each in self.savings.values() for saving in each.contexts if saving.seat in seats])
        return _gathered(
            self.parameters, [cost for cost in self.costs.values() if cost.seat in seats], own, self.clients
        )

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
        """Those worth a row in the weekly report."""
        return [each for each in self.ranked if each.share >= _WORTH_A_ROW][:_MOST_ROWS]

    @property
    def title(self) -> str:
        if not self.for_the_report:
            return "What if: no policy would have saved much"
        best = self.for_the_report[0].title
        return f"What if: {best[0].lower()}{best[1:]} would have saved most"

    @property
    def assumptions(self) -> list[str]:
        return assumptions_of([each.policy for each in self.for_the_report])

    @cached_property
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
    arguments = vars(parameters) | {"since": period.start, "until": period.end, "names": [p.name for p in POLICIES]}
    costs = db.execute("select * from context_costs(%(since)s, %(until)s)", arguments).fetchall()
    named = ", ".join(f"{name} => %({name})s" for name in vars(parameters))
    # This query holds many sorts and hash tables at once, which would take Postgres past 300 MB. It is no slower so.
    usual = one(db, "show work_mem").work_mem
    db.execute("select set_config('work_mem', '12MB', true)")
    rows = db.cursor(row_factory=class_row(Saving)).execute(
        f"select * from savings(%(since)s, %(until)s, {named}) where policy = any(%(names)s::text[])", arguments
    )
    db.execute("select set_config('work_mem', %s, true)", [usual])
    team = _gathered(parameters, costs, Savings(rows.fetchall()), read_clients(db))
    return team if seat is None else team.of_seats([seat])


def _gathered(parameters: Parameters, costs: list[Any], savings: Savings, clients: Mapping[str, Client]) -> WhatIf:
    seat_costs: dict[str, float] = {}
    for cost in costs:
        seat_costs[cost.seat] = seat_costs.get(cost.seat, 0) + cost.cost_usd
    savings = Savings([saving for saving in savings.contexts if seat_costs.get(saving.seat)])
    return WhatIf(
        parameters,
        {cost.context_key: cost for cost in costs},
        dict(sorted(seat_costs.items(), key=lambda item: (-round(item[1], 6), item[0]))),
        savings.by(lambda saving: saving.policy),
        {saving.runtime: clients[saving.runtime] for saving in savings.contexts},
    )
