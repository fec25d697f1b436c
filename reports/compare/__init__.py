"""The team's log of changes, and whether steps have been cheaper since each."""
