"""Add temporary machines, and the time of each machine's first sync."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("machine", sa.Column("temporary", sa.Boolean(), server_default=sa.text("false"), nullable=False))
    op.add_column("machine", sa.Column("first_synced_at", sa.DateTime(timezone=True), nullable=True))
    op.execute("update machine set first_synced_at = 'epoch' where synced_at is not null")
