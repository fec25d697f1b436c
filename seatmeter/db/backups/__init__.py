"""Writes, restores and rotates backups."""
