"""Which steps a question is about: a stretch of time, and the filters that the lookup commands share."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, LiteralString

from seatmeter.db.database import Connection, one
from seatmeter.reports.periods import Period

FILTERS: tuple[LiteralString, ...] = ("seat", "machine", "runtime", "repository", "branch")
# The arguments for a function such as charges().
RANGE: LiteralString = "%(since)s::timestamptz, %(until)s::timestamptz"


@dataclass(frozen=True)
class Scope:
    """None sets no limit."""

    since: datetime | None = None
    until: datetime | None = None
    seat: str | None = None
    machine: str | None = None
    runtime: str | None = None
    repository: str | None = None
    branch: str | None = None

    @classmethod
    def of(cls, period: Period) -> "Scope":
        return cls(period.start, period.end)

    @property
    def parameters(self) -> dict[str, Any]:
        return vars(self) | {"since": self.since or "-infinity", "until": self.until or "infinity"}

    @property
    def filters(self) -> LiteralString:
        """A condition for rows that have a column for each filter."""
        return " and ".join(["true", *(f"{name} = %({name})s" for name in FILTERS if getattr(self, name) is not None)])

    @property
    def condition(self) -> LiteralString:
        """The same, for rows that also have an `at`."""
        return f"at >= %(since)s::timestamptz and at < %(until)s::timestamptz and {self.filters}"


def is_whole_days(db: Connection, scope: Scope) -> bool:
    """Whether the daily sums can answer for it."""
    query = f"select bool_and(edge = team_midnight(edge)) as is_whole from unnest(array[{RANGE}]) as edge"
    return bool(one(db, query, scope.parameters).is_whole)
