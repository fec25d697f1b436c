"""The [prices] and [price_list] tables."""

from datetime import date
from typing import Annotated

from msgspec import Meta, field

from seatmeter.settings.table import SettingsTable

FIRST_DAY = date(2000, 1, 1)
HIGHEST_RATE = 1e6

Rate = Annotated[float, Meta(ge=0, le=HIGHEST_RATE)]


class OwnRates(SettingsTable, frozen=True):
    """A team's own dollars a million tokens, from a date on."""

    input: Rate
    output: Rate
    cache_read: Rate
    cache_write_5m: Rate | None = None
    cache_write_1h: Rate | None = None
    fast_multiplier: Rate | None = None
    since: date = field(default=FIRST_DAY, name="from")


class PriceListSettings(SettingsTable, frozen=True):
    """`update` lets `run` fetch the newest list. `url` names a mirror in place of genai-prices' own address."""

    update: bool = False
    url: str | None = None

    def __post_init__(self) -> None:
        if self.url is not None and not self.url.startswith(("https://", "http://")):
            raise ValueError("url must be a web address, such as https://example.com/prices.json")
