"""Commands that answer with one table."""
