"""Sum all that a session shows."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.execute("delete from daily_session; insert into stale_span values ('-infinity', 'infinity')")
    op.add_column("daily_session", sa.Column("ended_at", sa.DateTime(timezone=True), nullable=False))
    op.add_column("daily_session", sa.Column("unpriced_steps", sa.Integer(), nullable=False))
    op.add_column("daily_session", sa.Column("largest_context_tokens", sa.Integer(), nullable=False))
    op.add_column("daily_session", sa.Column("is_subagent", sa.Boolean(), nullable=False))
