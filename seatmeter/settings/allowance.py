"""The [accounts] and [alerts] tables."""

from typing import Annotated

from msgspec import Meta

from seatmeter.settings.section import Section


class AccountSettings(Section, frozen=True):
    reset: str | None = None
    weekly_budget_usd: Annotated[float, Meta(gt=0, le=1e9)] | None = None


class AlertSettings(Section, frozen=True):
    pass
