"""Whose allowance is audited."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

from seatmeter.db.database import Connection, sql_file

DEFAULT = "default"
CODEX = "codex"


@dataclass(frozen=True)
class Account:
    """One allowance or budget, or the steps that API keys paid for. The table account_of says which steps are its."""

    name: str
    machines: Sequence[str] = ()
    runtime: str = "claude_code"
    # The ids that its transcripts name.
    logins: Sequence[str] = ()
    # The names under which its typed readings may be stored. The default account's include ''.
    typed_names: Sequence[str] = ()
    # A weekday (Monday is 0) and a time.
    reset: tuple[int, time] | None = None
    budget_usd: float | None = None
    paid_by_key: bool = False
    # An account that the settings do not name is shown only where it was used.
    in_settings: bool = False
    # How sentences tell it from the others: by its name, by its client, or not at all if it is the only one.
    label: str = ""

    @property
    def has_meter(self) -> bool:
        return self.budget_usd is None and not self.paid_by_key

    @property
    def counts_fast_mode(self) -> bool:
        """Claude Code bills fast mode outside the allowance. Codex takes it from the allowance."""
        return not self.has_meter or self.runtime == CODEX

    @property
    def title(self) -> str:
        """The allowance, the Codex allowance, or the budget of team."""
        noun = "budget" if self.budget_usd else "allowance"
        if self.label == self.name:
            return f"the {noun} of {self.name}"
        return f"the {self.label} {noun}" if self.label else f"the {noun}"


def can_run_out(db: Connection, account: Account, now: datetime) -> bool:
    """Whether it has a budget, or a meter that was read lately."""
    if not account.has_meter:
        return bool(account.budget_usd)
    parameters = {"account": account.name, "typed_names": account.typed_names, "now": now}
    return bool(db.execute(sql_file("allowance/recent_reading"), parameters).rowcount)
