"""The tables of release 0.2.0, from its SQL files."""

from seatmeter.db.upgrade.migrate import run_released_files

revision = "0011"
down_revision = "0004"


def upgrade() -> None:
    run_released_files(range(5, 12))
