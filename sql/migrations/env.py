"""Alembic's entry point. `sql.migrate` hands it an open connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="seatmeter")
with context.begin_transaction():
    context.run_migrations()
