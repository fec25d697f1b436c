"""Readings of the allowance meter that were typed in, and the warnings that fell due."""

from sql.migrate import run_script

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    run_script(__file__)
