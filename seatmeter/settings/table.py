"""What every table of the settings has in common."""

import json
import re
from typing import Annotated

from msgspec import Meta, Struct

Name = Annotated[str, Meta(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]*$")]


class SettingsTable(Struct, frozen=True, forbid_unknown_fields=True):
    """It cannot change, and it refuses a key that it does not know."""


def table_header(table: str, name: str) -> str:
    """The line that opens a named table, as a user must type it: [machines."anna.local"]."""
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    return f"[{table}.{key}]"
