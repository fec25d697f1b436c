"""Types for the fields of a line. A value outside their bounds does not decode."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta

# Three such counts still add up inside a Postgres integer.
Count = Annotated[int, Meta(ge=0, le=500_000_000)]
Percent = Annotated[float, Meta(ge=0, le=1000)]
Time = Annotated[datetime, Meta(tz=True)]
UnixTime = Annotated[float, Meta(ge=1.6e9, le=4.1e9)]
