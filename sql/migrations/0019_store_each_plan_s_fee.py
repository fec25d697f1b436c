"""Store each plan's fee."""

import sqlalchemy as sa
from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    op.add_column("account", sa.Column("plan_usd_a_month", sa.Double(), nullable=True))
