"""Prices for the models that were seen, from the genai-prices list and the team's own rates."""
