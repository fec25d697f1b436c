"""A period's own steps, replayed under a policy and priced."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.costs.totals import Sums
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Policy:
    compact_at: int = 200_000
    output_cut: float = 0.3
    handover_tokens: int = 2_000
    summary_tokens: int = 10_000

    @property
    def titles(self) -> dict[str, str]:
        return {
            "fresh_usd": "A fresh context for each task",
            "compact_usd": f"Compaction at {words.tokens(self.compact_at)} tokens",
            "no_idle_usd": "No idle wake-ups",
            "less_output_usd": f"{words.percent(self.output_cut)} less output",
        }

    @property
    def assumptions(self) -> list[str]:
        return [
            "Each policy is priced alone, on the same steps at the same rates. The savings overlap and do not add.",
            f"A fresh context pays a new boot and a handover of {self.handover_tokens:,} tokens, and needs no "
            "steps to find its feet again.",
            f"A compaction reads the context, writes a summary of {self.summary_tokens:,} tokens and caches it anew.",
            "Without idle wake-ups, a cache that only they kept warm is rebuilt.",
            "Less output, as from lower effort, also shortens the history that follows, and takes no more steps.",
        ]


@dataclass(frozen=True)
class Savings(Sums):
    cost_usd: float = 0
    fresh_usd: float = 0
    compact_usd: float = 0
    no_idle_usd: float = 0
    less_output_usd: float = 0


@dataclass(frozen=True)
class PolicySaving:
    title: str
    usd: float
    share: float | None
    seat: str
    seat_usd: float


@dataclass(frozen=True)
class WhatIf:
    policy: Policy
    rows: dict[str, Sequence[Any]]
    seats: dict[str, Savings]
    team: Savings

    @property
    def title(self) -> str:
        best = self.outcomes[0]
        if (best.share or 0) < 0.01:
            return "What if: no policy would have saved much"
        return f"What if: {best.title[0].lower()}{best.title[1:]} would have saved most"

    @property
    def assumptions(self) -> list[str]:
        return self.policy.assumptions

    @property
    def outcomes(self) -> list[PolicySaving]:
        """Each policy, the greatest saving first, with the seat that would gain most."""
        outcomes = []
        for figure, title in self.policy.titles.items() if self.team.cost_usd else ():
            seat_usd, seat = max((getattr(savings, figure), seat) for seat, savings in self.seats.items())
            usd = getattr(self.team, figure)
            outcomes.append(
                PolicySaving(
                    title,
                    usd,
                    usd / self.team.cost_usd,
                    seat if seat_usd >= 0.01 * self.team.cost_usd and len(self.seats) > 1 else "",
                    seat_usd,
                )
            )
        return sorted(outcomes, key=lambda outcome: -outcome.usd)

    def as_json(self) -> dict[str, Any]:
        return {
            "policy": self.policy,
            "assumptions": self.policy.assumptions,
            "total": self.team,
            "seats": [{"seat": seat, **vars(savings)} for seat, savings in self.seats.items()],
        }


def replay(db: Connection, period: Period, policy: Policy, seat: str | None = None) -> WhatIf:
    rows = defaultdict(list)
    for row in db.execute(
        "select * from what_if(%s, %s, %s, %s, %s, %s, %s)",
        [period.start, period.end, seat, *vars(policy).values()],
    ):
        rows[row.seat].append(row)
    seats = sorted(((name, Savings.of(own)) for name, own in rows.items()), key=lambda s: (-s[1].cost_usd, s[0]))
    return WhatIf(policy, dict(rows), dict(seats), Savings.of(savings for _, savings in seats))
