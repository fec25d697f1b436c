"""Subagents by type, and fan-outs."""

from dataclasses import dataclass
from typing import Any

from seatmeter.client import Client
from seatmeter.db.database import Connection
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Subagents:
    types: list[Any]
    fan_outs: list[Any]
    clients: Clients

    @property
    def runs(self) -> int:
        return sum(row.runs for row in self.types)

    @property
    def cost_usd(self) -> float:
        return float(sum(row.cost_usd for row in self.types))

    @property
    def advice(self) -> str | None:
        return " ".join(filter(None, map(self._narrower_type, self.clients.values()))) or None

    def _narrower_type(self, client: Client) -> str | None:
        """A narrower type, only for runs that wrote nothing, and only where it is not known to boot larger."""
        by_name = {row.agent_type: row for row in self.types}
        wide, narrow = by_name.get(client.wide_agent), by_name.get(client.narrow_agent)
        if not wide or not wide.read_only_runs or not wide.boot_tokens:
            return None
        if narrow and narrow.boot_tokens and narrow.boot_tokens > 0.8 * wide.boot_tokens:
            return None
        return (
            f"{words.count(wide.read_only_runs, f'{client.wide_agent} run')} wrote nothing and paid "
            f"{words.usd(wide.read_only_boot_usd)} to boot. Try a narrower type, such as {client.narrow_agent}, "
            "for work like that."
        )


def read_subagents(db: Connection, period: Period) -> Subagents:
    span = [period.start, period.end]
    return Subagents(
        db.execute("select * from subagent_types(%s, %s) order by cost_usd desc, runs desc, 1", span).fetchall(),
        db.execute(
            "select * from fan_outs(%s, %s) order by repeated_boot_usd desc nulls last, tokens desc, started_at",
            span,
        ).fetchall(),
        read_clients(db),
    )
