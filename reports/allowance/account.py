"""Whose allowance is audited."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

from seatmeter.client import Client
from seatmeter.db.database import Connection, sql_file
from seatmeter.errors import Misuse
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.layout.words import listed
from seatmeter.settings.times import parse_weekly


@dataclass(frozen=True)
class Account:
    """A row of the table account, with its client's record. The table account_of says which steps are its."""

    name: str
    client: Client
    machines: Sequence[str]
    logins: Sequence[str]
    typed_names: Sequence[str]
    # A weekday (Monday is 0) and a time.
    reset: tuple[int, time] | None
    budget_usd: float | None
    plan_usd_a_month: float | None
    billing: str
    unknown_machines: Sequence[str]
    has_gateway: bool
    in_settings: bool
    label: str

    @property
    def has_meter(self) -> bool:
        return self.budget_usd is None and self.billing == "subscription"

    @property
    def counts_fast_mode(self) -> bool:
        return not self.has_meter or self.client.fast_mode_uses_allowance

    @property
    def title(self) -> str:
        """The allowance or budget, with the account's name or its client's title where there are several."""
        return self.title_of("budget" if self.budget_usd else "allowance")

    def title_of(self, noun: str) -> str:
        if self.label == self.name:
            return f"the {noun} of {self.name}"
        return f"the {self.label} {noun}" if self.label else f"the {noun}"


def read_accounts(db: Connection, only: str | None = None) -> list[Account]:
    """All of them, with those of the settings first, or only the one of that name."""
    clients, accounts = read_clients(db), []
    for row in db.execute("select * from account order by place"):
        fields = {name: value for name, value in row._asdict().items() if name not in ("place", "runtime", "reset")}
        reset = parse_weekly(row.reset, f"accounts.{row.name}.reset") if row.reset else None
        accounts.append(Account(client=clients[row.runtime], reset=reset, **fields))
    names = [account.name for account in accounts]
    if only and only not in names:
        raise Misuse(f"--account: there is no account {only!r}. Use {listed(names, 12)}, or add it to the settings.")
    return [account for account in accounts if not only or account.name == only]


def accounts_that_can_run_out(db: Connection, now: datetime) -> list[Account]:
    names = {row.name for row in db.execute(sql_file("allowance/can_run_out"), {"now": now})}
    return [account for account in read_accounts(db) if account.name in names]
