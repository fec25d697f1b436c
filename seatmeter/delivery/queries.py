"""Runs the queries of sql/queries/delivery."""

from typing import Any

from psycopg import Cursor

from seatmeter.db.database import Connection, sql_file


def query(db: Connection, name: str, **parameters: Any) -> Cursor[Any]:
    return db.execute(sql_file(f"delivery/{name}"), parameters)
