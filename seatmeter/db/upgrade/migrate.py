"""Applies the migrations. The number of the last one applied is the database's format."""

from pathlib import Path

from seatmeter.db.database import SQL, Connection, one


def migrations() -> dict[str, Path]:
    return {path.name[:4]: path for path in sorted((SQL / "migrations").glob("*.sql"))}


def migrate(db: Connection, up_to: str = "9999") -> None:
    with db.transaction():
        # `if not exists` would need the right to create schemas even where an administrator made this one.
        if one(db, "select to_regnamespace('seatmeter') is null as missing").missing:
            db.execute("create schema seatmeter")
        # Every release looks for the format under this name, which is how an older one knows to stop.
        db.execute("create table if not exists alembic_version (version_num varchar(32) primary key)")
        stored = one(db, "select coalesce(max(version_num), '') as format from alembic_version").format
        for number, script in migrations().items():
            if stored < number <= up_to:
                db.execute(script.read_bytes())
                db.execute("delete from alembic_version")
                db.execute("insert into alembic_version values (%s)", [number])
