"""Prices for the models that were seen, from the genai-prices list and the team's own rates."""

from seatmeter.etl.prices.rates import OwnRates
from seatmeter.etl.prices.table import price_new_models

__all__ = ["OwnRates", "price_new_models"]
