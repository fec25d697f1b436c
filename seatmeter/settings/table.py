"""What every table of the settings has in common."""

from typing import Annotated

from msgspec import Meta, Struct

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class SettingsTable(Struct, frozen=True, forbid_unknown_fields=True):
    """It cannot change, and it refuses a key that it does not know."""
