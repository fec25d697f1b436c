"""Evidence from transcripts, the tables derived from it, and the settings that views need."""

from sql.migrate import run_script

revision = "0001"
down_revision = None


def upgrade() -> None:
    run_script(__file__)
