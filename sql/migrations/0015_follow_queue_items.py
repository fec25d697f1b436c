"""Follow queue items."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    op.create_table(
        "queue_chain",
        sa.Column("queue_item", sa.Text(collation="C"), autoincrement=False, nullable=False),
        sa.Column("chain", sa.Text(collation="C"), nullable=False),
        sa.PrimaryKeyConstraint("queue_item", name=op.f("queue_chain_pkey")),
    )
    op.add_column("context", sa.Column("parent_queue_item", sa.Text(collation="C"), nullable=True))
    op.add_column("event", sa.Column("chars", sa.Integer(), server_default=sa.text("0"), nullable=False))
    op.add_column("event", sa.Column("is_upkeep", sa.Boolean(), server_default=sa.text("false"), nullable=False))
    op.add_column(
        "event", sa.Column("queue_item", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column(
        "event", sa.Column("handed_off_from", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.create_index("event_broadcasts", "event", ["at"], unique=False, postgresql_where=sa.text("kind = 'broadcast'"))
    op.create_index(
        "event_handoffs_from", "event", ["handed_off_from"], unique=False, postgresql_where=sa.text("kind = 'handoff'")
    )
    op.create_index(
        "event_handoffs_to", "event", ["queue_item"], unique=False, postgresql_where=sa.text("kind = 'handoff'")
    )
    op.add_column("inbox_event", sa.Column("chars", sa.Integer(), server_default=sa.text("0"), nullable=False))
    op.add_column("inbox_event", sa.Column("is_upkeep", sa.Boolean(), server_default=sa.text("false"), nullable=False))
    op.add_column(
        "inbox_event", sa.Column("queue_item", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False)
    )
    op.add_column(
        "inbox_event",
        sa.Column("handed_off_from", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False),
    )
    op.add_column("step", sa.Column("queue_item", sa.Text(collation="C"), server_default=sa.text("''"), nullable=False))
