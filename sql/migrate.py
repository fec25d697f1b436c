"""Applies the migrations, and replaces views and functions in place."""

import re
from collections.abc import Mapping
from graphlib import TopologicalSorter
from pathlib import Path

from psycopg.rows import tuple_row

from sql.database import FOLDER, Connection, one


def migrate(db: Connection, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config
    from sqlalchemy import StaticPool, create_engine

    # `if not exists` would need the right to create schemas even where an administrator made this one.
    if one(db, "select to_regnamespace('seatmeter') is null as missing").missing:
        db.execute("create schema seatmeter")
    config = Config()
    config.set_main_option("script_location", str(FOLDER / "migrations").replace("%", "%%"))
    rows, db.row_factory, db.autocommit = db.row_factory, tuple_row, False
    try:
        engine = create_engine(
            "postgresql+psycopg://", creator=lambda: db, poolclass=StaticPool, use_native_hstore=False
        )
        with engine.begin() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, revision)
    finally:
        db.row_factory, db.autocommit = rows, True


def run_script(revision_file: str) -> None:
    """Runs the .sql file that lies beside a revision."""
    from alembic import op

    script = Path(revision_file).with_suffix(".sql").read_text("utf-8")
    op.get_bind().exec_driver_sql(script, execution_options={"no_parameters": True})


def define(db: Connection, definitions: Mapping[str, str]) -> None:
    """Runs each definition after those that it uses. None is dropped, so users' views on them survive."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, text in definitions.items():
        code = re.sub(r"--.*", "", text)
        used = re.findall(r"\b(?:from|join|setof)\s+(\w+)", code) + re.findall(r"(\w+)\(", code)
        order.add(name, *sorted((set(used) & definitions.keys()) - {name}))
    for name in order.static_order():
        db.execute(definitions[name].encode())
