"""What an account's limits cost its seats: hours in which they were stopped, and money beyond the plan."""

from dataclasses import dataclass, field
from typing import NamedTuple

from psycopg.rows import class_row

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.allowance.account import Account
from seatmeter.reports.periods import Period


class HoursLost(NamedTuple):
    seat: str
    limit: str
    hours: float


class PaidBeyond(NamedTuple):
    """sql/models/allowance/beyond_the_plan.sql explains the figures."""

    seat: str
    steps: int
    cost_usd: float
    credits: float | None
    paid_usd: float
    is_estimate: bool


@dataclass(frozen=True)
class Overruns:
    hours_lost: list[HoursLost] = field(default_factory=list)
    beyond_plan: list[PaidBeyond] = field(default_factory=list)
    credits_only: bool = False

    @property
    def credits(self) -> float | None:
        known = [seat.credits for seat in self.beyond_plan if seat.credits is not None]
        return sum(known) if known else None

    @property
    def paid_usd(self) -> float:
        return sum(seat.paid_usd for seat in self.beyond_plan)


def load_overruns(db: Connection, account: Account, period: Period, used_fast_mode: bool) -> Overruns:
    """Most accounts have none, so one look at the meters comes before any look at the steps."""
    asked = {"account": account.name, "machines": account.machines, "since": period.start, "until": period.end}
    signs = one(db, sql_file("allowance/signs_of_overruns"), asked)
    lost, paid = [], []
    if signs.was_stopped:
        rows = db.execute("select * from hours_lost(%(account)s, %(machines)s, %(since)s, %(until)s)", asked)
        lost = [HoursLost(*row) for row in rows]
    if account.billing == "subscription" and (signs.may_have_paid or used_fast_mode):
        with db.cursor(row_factory=class_row(PaidBeyond)) as cursor:
            paid = cursor.execute(sql_file("allowance/paid_by_seat"), asked).fetchall()
    return Overruns(lost, paid, signs.credits_only)
