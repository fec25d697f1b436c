"""Runs the queries of sql/delivery."""

from typing import Any

from psycopg import Cursor

from seatmeter.db.database import SQL, Connection


def query(db: Connection, name: str, **parameters: Any) -> Cursor[Any]:
    return db.execute((SQL / "delivery" / f"{name}.sql").read_bytes(), parameters)
