"""The rules that name seats, repositories and kinds of step."""

from seatmeter.settings.table import Name, SettingsTable

# A step with several actions takes the first of these.
KINDS = ("delegate", "ship", "edit", "test", "browser", "message", "shell", "read", "wait", "other")


class SeatRule(SettingsTable, frozen=True):
    name: Name
    session: Name | None = None
    cwd: Name | None = None
    machine: Name | None = None
    agent_type: Name | None = None


class RepositoryRule(SettingsTable, frozen=True):
    name: Name
    cwd: Name


class KindSettings(SettingsTable, frozen=True):
    tools: list[Name] = []
    programs: list[Name] = []
