"""Know how each account is billed."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    # The next command works the accounts out again.
    op.execute("delete from account")
    op.add_column("account", sa.Column("billing", sa.Text(), nullable=False))
    op.add_column("account", sa.Column("unknown_machines", sa.ARRAY(sa.Text()), nullable=False))
    op.add_column("account", sa.Column("has_gateway", sa.Boolean(), nullable=False))
    op.drop_column("account", "paid_by_key")
    op.add_column(
        "account_of", sa.Column("billing", sa.Text(), server_default=sa.text("'subscription'"), nullable=False)
    )
    op.create_index("context_by_machine", "context", ["machine", "ended_at"], unique=False)
    op.add_column("inbox_meter_sighting", sa.Column("credit_balance", sa.Double(), nullable=True))
    op.add_column("meter_sighting", sa.Column("credit_balance", sa.Double(), nullable=True))
    op.drop_index("meter_sighting_by_reset")
    op.create_index(
        "meter_sighting_by_reset",
        "meter_sighting",
        ["runtime", "machine", "login", "resets_at"],
        unique=False,
        postgresql_where=sa.text("limit_type in ('seven_day', 'thirty_day') and limit_name = '' and used_percent > 0"),
    )
    op.create_index("meter_sighting_by_machine", "meter_sighting", ["machine", "at"], unique=False)
    op.add_column("price_list", sa.Column("gained_at", sa.DateTime(timezone=True), nullable=True))
