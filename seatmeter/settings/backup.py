"""The [backup] table."""

from typing import Annotated

from msgspec import Meta

from seatmeter.settings.table import SettingsTable


class BackupSettings(SettingsTable, frozen=True):
    enabled: bool = True
    folder: Annotated[str, Meta(pattern=r"^[^\x00]+$")] | None = None
    keep: Annotated[int, Meta(ge=3, le=1000)] = 7
