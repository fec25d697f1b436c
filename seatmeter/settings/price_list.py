"""The [price_list] table."""

from seatmeter.settings.section import Section


class PriceListSettings(Section, frozen=True):
    pass
