"""Tries Seatmeter's advice in the real clients, against a mock model. lab/README.md says how to run it."""
