"""The [accounts] and [alerts] tables."""

from typing import Annotated

from msgspec import Meta

from seatmeter.settings.table import Name, SettingsTable

# The name of the account that a team has before its settings name any.
DEFAULT_ACCOUNT = "default"

Dollars = Annotated[float, Meta(gt=0, le=1e9)]


class AccountSettings(SettingsTable, frozen=True):
    reset: str | None = None
    weekly_budget_usd: Dollars | None = None
    plan_usd_a_month: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    # Each is the id of a login or the start of one, or `key` for API keys.
    logins: list[Name] = []


class AlertSettings(SettingsTable, frozen=True):
    allowance: bool = True
    runaway: bool = True
    # Takes the place of the bar that Seatmeter works out from the team's own hours.
    runaway_usd_per_hour: Dollars | None = None
