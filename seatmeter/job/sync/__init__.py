"""Runs a sync, and tells the user how it went."""
