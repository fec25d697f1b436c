"""Brings the tables, views and functions up to this release's."""
