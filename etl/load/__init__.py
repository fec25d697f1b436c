"""Reads a machine's changed files, takes out private names, and writes the rows."""
