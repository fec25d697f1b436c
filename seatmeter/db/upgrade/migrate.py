"""Runs the migrations with Alembic. The number of the last one applied is the database's format."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from alembic import op
from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.dialects import registry

from seatmeter.db.alchemy import BorrowedDialect
from seatmeter.db.database import SQL, Connection, one
from seatmeter.db.tables import inbox

SCRIPTS = ScriptDirectory(SQL / "migrations", version_locations=[SQL / "migrations"], file_template="%(rev)s_%(slug)s")

registry.register("postgresql.borrowed", BorrowedDialect.__module__, BorrowedDialect.__name__)


@contextmanager
def alembic_context(db: Connection, **options: Any) -> Iterator[MigrationContext]:
    engine = create_engine("postgresql+borrowed://", creator=lambda: db, poolclass=StaticPool, use_native_hstore=False)
    with engine.begin() as connection:
        yield MigrationContext.configure(connection, opts=options)


def migrate(db: Connection, up_to: str = "head") -> None:
    with db.transaction():
        # `if not exists` would need the right to create schemas even where an administrator made this one.
        if one(db, "select to_regnamespace('seatmeter') is null as missing").missing:
            db.execute("create schema seatmeter")
        with (
            alembic_context(db, fn=lambda stored, _: SCRIPTS._upgrade_revs(up_to, stored)) as context,
            Operations.context(context),
        ):
            context.run_migrations()
        if up_to == "head":
            _remake_inbox_checks(db)


def run_released_files(numbers: Iterable[int]) -> None:
    """The first two releases kept their migrations as plain SQL."""
    db: Any = op.get_bind().connection.driver_connection
    for number in numbers:
        [file] = (SQL / "migrations" / "released").glob(f"{number:04}_*.sql")
        db.execute(file.read_bytes())


def _remake_inbox_checks(db: Connection) -> None:
    """Rows that are waiting passed the earlier checks, and are not checked again."""
    query = "select conname from pg_constraint where conrelid = %s::regclass and contype = 'c'"
    for table, checks in inbox.CHECKS.items():
        dropped = [f"drop constraint {row.conname}" for row in db.execute(query, [table])]
        added = [f"add constraint {table}_{subject} check ({rule}) not valid" for subject, rule in checks.items()]
        db.execute(f"alter table {table} {', '.join(dropped + added)}".encode())
