"""The [backup] table."""

from typing import Annotated

from msgspec import Meta

from seatmeter.settings.section import Section


class BackupSettings(Section, frozen=True):
    enabled: bool = True
    folder: Annotated[str, Meta(pattern=r"^[^\x00]+$")] | None = None
    keep: Annotated[int, Meta(ge=3, le=1000)] = 7
