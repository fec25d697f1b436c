"""What was billed but is not in the transcripts. It is shown beside the totals, and never inside them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import LiteralString

from seatmeter.db.database import Connection
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.costs.scope import RANGE, Scope
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period

# These work on charges() and on daily_charge alike.
PLACEHOLDER_SUMS: LiteralString = """
    coalesce(sum(estimated_output_tokens - output_tokens), 0)::bigint as placeholder_tokens,
    coalesce(sum(token_usd(estimated_output_tokens - output_tokens, output_rate)), 0) as placeholder_usd"""
_WORTH_SAYING = 0.01


@dataclass(frozen=True)
class Unlogged:
    # Output that was logged only as a placeholder count, estimated from its length.
    placeholder_usd: float = 0
    # What a client itself counted beyond the steps and that estimate: titles, recaps, web searches and the like.
    client_usd: float = 0
    # The title of the client that counted it.
    counted_by: str = ""

    @property
    def usd(self) -> float:
        return self.placeholder_usd + self.client_usd

    def sentence(self, cost_usd: float) -> str | None:
        """None where it is under a cent, or under 1% of the logged cost."""
        least = max(_WORTH_SAYING * cost_usd, 0.005)
        if self.usd < least:
            return None
        whole = cost_usd + self.usd
        places = words.decimals_for(self.usd)
        causes = [
            (self.client_usd, "{client} itself counted {} for calls that it does not log"),
            (self.placeholder_usd, "Some steps logged only a placeholder for their output, worth about {} more"),
        ]
        said = [
            cause.format(words.usd(usd, places), client=self.counted_by) for usd, cause in causes if usd >= least / 2
        ]
        return (
            f"{'. '.join(said)}. With that the cost would be about {words.usd(whole)}, "
            f"so {words.percent(self.usd / whole)} of it is not in these figures."
        )


def unlogged_in(db: Connection, period: Period) -> Unlogged:
    return replace(
        counted_by_client(db, Scope.of(period)), placeholder_usd=sum(placeholders_by_seat(db, period).values(), 0.0)
    )


def placeholders_by_seat(db: Connection, period: Period) -> dict[str, float]:
    query = f"""select seat, {PLACEHOLDER_SUMS} from charges({RANGE})
    where estimated_output_tokens > output_tokens group by seat"""
    return {row.seat: row.placeholder_usd for row in db.execute(query, Scope.of(period).parameters)}


def counted_by_client(db: Connection, scope: Scope, seats: Collection[str] | None = None) -> Unlogged:
    query = f"""select seat, runtime, sum(unlogged_usd) as usd from unlogged_by_client
    where {scope.condition} group by seat, runtime"""
    rows = [row for row in db.execute(query, scope.parameters) if seats is None or row.seat in seats]
    clients = read_clients(db)
    titles = sorted({clients[row.runtime].title for row in rows if row.runtime})
    return Unlogged(client_usd=sum(row.usd for row in rows), counted_by=" or ".join(titles))
