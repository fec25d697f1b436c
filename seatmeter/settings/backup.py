"""The [backup] table."""

from seatmeter.settings.section import Section


class BackupSettings(Section, frozen=True):
    pass
