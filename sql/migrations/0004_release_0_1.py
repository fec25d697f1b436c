"""The tables of release 0.1.0, from its SQL files."""

from seatmeter.db.upgrade.migrate import run_released_files

revision = "0004"
down_revision = None


def upgrade() -> None:
    run_released_files(range(1, 5))
