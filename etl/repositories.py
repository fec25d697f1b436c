"""Folds the folders that people work in into repositories."""

from msgspec import Struct

from seatmeter.etl.rules import Name


class RepositoryRule(Struct, frozen=True, forbid_unknown_fields=True):
    name: Name
    cwd: Name
