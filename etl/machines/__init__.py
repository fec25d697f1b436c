"""Which machines there are, syncing them, and what was seen of each."""
