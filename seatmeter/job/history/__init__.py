"""Keeps the history safe: daily backups, recovery, merging, and the move to a server."""
