"""When the weekly report is due, and issuing it."""
