"""Sum each session by day."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "daily_session",
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("steps", sa.Integer(), nullable=False),
        sa.Column("cost_usd", sa.Double(), nullable=False),
        sa.Column("session_id", sa.Text(collation="C"), nullable=False),
        sa.Column("seat", sa.Text(collation="C"), nullable=False),
        sa.Column("machine", sa.Text(collation="C"), nullable=False),
        sa.Column("runtime", sa.Text(collation="C"), nullable=False),
        sa.Column("project", sa.Text(collation="C"), nullable=False),
        sa.Column("remote", sa.Text(collation="C"), nullable=False),
        sa.Column("branch", sa.Text(collation="C"), nullable=False),
    )
    op.create_index("daily_session_by_time", "daily_session", ["at"], unique=False)
    op.execute("insert into stale_span (starts_at, ends_at) values ('-infinity', 'infinity')")
