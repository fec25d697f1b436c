"""Runs SQLAlchemy's statements on a psycopg connection of ours, inside whatever transaction that is in."""

from typing import Any

from psycopg import Cursor
from sqlalchemy import ClauseElement
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg

from seatmeter.db.database import Connection


class BorrowedDialect(PGDialect_psycopg):
    """For an engine on a connection of ours. Ending its transaction, and closing it, stay with us."""

    supports_statement_cache = True

    def _leave_alone(self, dbapi_connection: Any) -> None:
        pass

    do_commit = do_rollback = do_close = _leave_alone


DIALECT = BorrowedDialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]


def execute(db: Connection, statement: ClauseElement) -> Cursor[Any]:
    compiled = statement.compile(dialect=DIALECT, compile_kwargs={"render_postcompile": True})
    return db.execute(str(compiled).encode(), compiled.params or {})
