"""What every table of the settings has in common."""

from msgspec import Struct


class SettingsTable(Struct, frozen=True, forbid_unknown_fields=True):
    """It cannot change, and it refuses a key that it does not know."""
