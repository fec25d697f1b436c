"""Store the accounts."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "account",
        sa.Column("name", sa.Text(collation="C"), autoincrement=False, nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("runtime", sa.Text(collation="C"), nullable=False),
        sa.Column("machines", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("logins", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("typed_names", sa.ARRAY(sa.Text()), nullable=False),
        sa.Column("reset", sa.Text(), nullable=True),
        sa.Column("budget_usd", sa.Double(), nullable=True),
        sa.Column("paid_by_key", sa.Boolean(), nullable=False),
        sa.Column("in_settings", sa.Boolean(), nullable=False),
        sa.Column("label", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("account_pkey")),
    )
    op.drop_table("allowance_check")
    op.drop_index("meter_sighting_by_codex_reset")
    op.create_index(
        "meter_sighting_by_reset",
        "meter_sighting",
        ["runtime", "machine", "resets_at"],
        unique=False,
        postgresql_where=sa.text("limit_type = 'seven_day' and limit_name = '' and used_percent > 0"),
    )
