"""The warnings that a run sends between weekly reports."""
