"""Keep each person's letters apart."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.add_column("outbox", sa.Column("person", sa.Text(), server_default=sa.text("''"), nullable=False))
    op.drop_constraint(op.f("outbox_takes_a_mail_once"), "outbox", type_="unique")
    op.create_unique_constraint("outbox_takes_a_mail_once", "outbox", ["kind", "key", "person"])
