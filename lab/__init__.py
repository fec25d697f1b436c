"""Tries Seatmeter's advice in the real clients, against a mock model. docs/lab.md says how to run it."""
