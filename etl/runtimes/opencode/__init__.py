"""opencode, whose sessions lie in one SQLite database."""
