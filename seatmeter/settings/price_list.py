"""The [price_list] table."""

from seatmeter.settings.table import SettingsTable


class PriceListSettings(SettingsTable, frozen=True):
    """`update` lets `run` fetch the newest list. `url` names a mirror in place of genai-prices' own address."""

    update: bool = False
    url: str | None = None

    def __post_init__(self) -> None:
        if self.url is not None and not self.url.startswith(("https://", "http://")):
            raise ValueError("url must be a web address, such as https://example.com/prices.json")
