"""Shares a month's fees out by use, and adds what was billed by the token or beyond a plan."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any, NamedTuple

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.reports.allowance.account import Account, read_accounts
from seatmeter.reports.costs.coverage import Unseen, unseen
from seatmeter.reports.costs.totals import Sums, is_priced_enough
from seatmeter.reports.periods import Period, month_key


@dataclass(frozen=True)
class Paid(Sums):
    """`cost_usd` is the work's list price. `cost_without_fee_usd` is the part of it on plans whose fee is not set."""

    steps: int = 0
    unpriced_steps: int = 0
    cost_usd: float = 0
    cost_without_fee_usd: float = 0
    fee_usd: float = 0
    by_token_usd: float = 0
    beyond_plan_usd: float = 0

    @property
    def paid_usd(self) -> float:
        return self.fee_usd + self.by_token_usd + self.beyond_plan_usd

    def as_json(self) -> dict[str, float]:
        return {"cost_usd": self.cost_usd, "paid_usd": self.paid_usd} | vars(self)


class Entry(NamedTuple):
    """The fee of a plan that nobody used has no seat and no repository."""

    account: str
    seat: str | None
    repository: str | None
    paid: Paid


@dataclass(frozen=True)
class Plan:
    """`stops` counts, by limit, how often it ran out. `is_whole` says that all of its month's work is known."""

    account: Account
    paid: Paid
    stops: dict[str, int]
    is_whole: bool


@dataclass(frozen=True)
class Statement:
    month: Period
    zone: tzinfo
    is_running: bool
    entries: list[Entry]
    plans: list[Plan]
    unseen: list[Unseen]

    @property
    def name(self) -> str:
        return month_key(self.month, self.zone)

    @property
    def total(self) -> Paid:
        return Paid.of(entry.paid for entry in self.entries)

    def by(self, key: Callable[[Entry], Any]) -> list[tuple[Any, Paid]]:
        """Those that paid most come first."""
        groups = defaultdict(list)
        for entry in self.entries:
            groups[key(entry)].append(entry.paid)
        sums = [(name, Paid.of(parts)) for name, parts in groups.items()]
        return sorted(sums, key=lambda row: (-round(row[1].paid_usd, 6), -round(row[1].cost_usd, 6), str(row[0])))

    @property
    def rows(self) -> list[dict[str, Any]]:
        found = self.by(lambda entry: (entry.seat, entry.repository))
        return [{"seat": seat, "repository": repository} | paid.as_json() for (seat, repository), paid in found]

    def as_json(self) -> dict[str, Any]:
        total = self.total
        return {
            "month": self.name,
            **total.as_json(),
            "complete": not (self.is_running or self.unseen or total.cost_without_fee_usd),
            "rows": self.rows,
            "accounts": [{"account": p.account.name, **p.paid.as_json(), "limit_hits": p.stops} for p in self.plans],
            "gaps": [gap.text for gap in self.unseen],
        }


def read_statement(db: Connection, month: Period, now: datetime, zone: tzinfo) -> Statement:
    use = defaultdict(list)
    for row in db.execute(sql_file("statement/use"), vars(month)):
        use[row.account].append(row)
    begun_later = {row.account for row in db.execute(sql_file("statement/begun_later"), vars(month))}
    gaps, entries, plans = unseen(db, month, now, zone), [], []
    for account in read_accounts(db):
        if account.name in begun_later or not (use[account.name] or account.plan_usd_a_month):
            continue
        asked = {"account": account.name, "machines": account.machines, "since": month.start, "until": month.end}
        beyond = _beyond_plan(db, account, asked) if any(_is_on_plan(account, row) for row in use[account.name]) else []
        own = [*_shared_out(account, use[account.name]), *beyond]
        stops = db.execute("select * from limit_stops(%(account)s, %(machines)s, %(since)s, %(until)s)", asked)
        paid = Paid.of(entry.paid for entry in own)
        is_seen = month.end <= now and not any(gap.machine in account.machines for gap in gaps)
        is_whole = is_seen and is_priced_enough(paid.steps, paid.unpriced_steps)
        plans.append(Plan(account, paid, {row.limit_key: row.stops for row in stops}, is_whole))
        entries += own
    plans.sort(key=lambda plan: (-plan.paid.paid_usd, -plan.paid.cost_usd))
    return Statement(month, zone, now < month.end, entries, plans, gaps)


def _is_on_plan(account: Account, row: Any) -> bool:
    """A budget stands for a bill by the token, unless the account has a fee too."""
    return row.billing == "subscription" and (account.budget_usd is None or account.plan_usd_a_month is not None)


def _shared_out(account: Account, rows: Sequence[Any]) -> Iterator[Entry]:
    """The fee goes by the list price of the work or, where that has none, by its steps."""
    fee, sharing = account.plan_usd_a_month, [row for row in rows if _is_on_plan(account, row)] or rows
    measure = "cost_usd" if any(row.cost_usd for row in sharing) else "steps"
    whole = sum(getattr(row, measure) for row in sharing)
    if fee and not whole:
        yield Entry(account.name, None, None, Paid(fee_usd=fee))
    shares = {id(row): getattr(row, measure) / whole for row in sharing if whole}
    for row in rows:
        is_on_plan = _is_on_plan(account, row)
        paid = Paid(
            row.steps,
            row.unpriced_steps,
            row.cost_usd,
            cost_without_fee_usd=row.cost_usd if is_on_plan and fee is None else 0,
            fee_usd=(fee or 0) * shares.get(id(row), 0),
            by_token_usd=0 if is_on_plan else row.cost_usd,
        )
        yield Entry(account.name, row.seat, row.repository, paid)


def _beyond_plan(db: Connection, account: Account, asked: dict[str, Any]) -> list[Entry]:
    """Most accounts paid nothing more, so one look at the meters and the daily sums comes before any at the steps."""
    signs = one(db, sql_file("allowance/signs_of_overruns"), asked)
    if not signs.may_have_paid and not one(db, sql_file("statement/used_fast_mode"), asked).exists:
        return []
    query = "select * from beyond_the_plan(%(account)s, %(machines)s, %(since)s, %(until)s) where paid_usd > 0"
    rows = db.execute(query, asked)
    return [Entry(account.name, row.seat, row.repository, Paid(beyond_plan_usd=row.paid_usd)) for row in rows]
