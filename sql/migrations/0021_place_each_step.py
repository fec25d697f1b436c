"""Place each step."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("context", sa.Column("parent_branch", sa.Text(collation="C"), nullable=True))
    op.add_column(
        "daily_session", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column(
        "daily_tokens", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column(
        "inbox_sighting", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column(
        "inbox_work_event", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column("sighting", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False))
    op.add_column("step", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False))
    op.add_column(
        "work_event", sa.Column("folder", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
