"""Brings the schema up to date, where this role may."""

from psycopg import sql

from seatmeter.db.database import SQL, Connection, Lock, locked, one, store_value, stored_value
from seatmeter.db.upgrade import definitions
from seatmeter.errors import Failure

# What a user could lose. The other tables follow from these and from the settings.
_DATA_TABLES = {
    "sighting", "inbox_sighting", "agent_report", "meter_sighting", "typed_reading", "change", "issued_report",
}  # fmt: skip


def formats() -> list[str]:
    """The number of each migration, in order. The last is this release's format."""
    return sorted(path.name[:4] for path in (SQL / "migrations").glob("[0-9]*.py"))


def is_hub(db: Connection) -> bool:
    """The hub's role owns the schema, or is about to create it."""
    query = "select from pg_namespace where nspname = 'seatmeter' and not pg_has_role(nspowner, 'usage')"
    return not db.execute(query).rowcount


def table_names(db: Connection) -> list[str]:
    return [row.tablename for row in db.execute("select tablename from pg_tables where schemaname = 'seatmeter'")]


def holds_data(db: Connection) -> bool:
    return any(
        db.execute(sql.SQL("select 1 from {} limit 1").format(sql.Identifier(table))).fetchone()
        for table in _DATA_TABLES.intersection(table_names(db))
    )


def prepare(db: Connection) -> bool:
    """Makes the schema current and returns True on the hub. A role that only pushes gets False."""
    revisions = formats()
    stored = _stored_format(db)
    if stored and stored not in revisions:
        raise Failure(
            f"The database has format {stored}, from a newer Seatmeter; this one has {revisions[-1]}. "
            "Upgrade Seatmeter on this machine."
        )
    if not is_hub(db):
        if not stored:
            raise Failure("This role cannot use the seatmeter schema. Grant it the right to push, on the hub.")
        if stored != revisions[-1]:
            raise Failure(
                f"This Seatmeter has format {revisions[-1]}, and the hub's database has {stored}. "
                "Upgrade the hub and run `seatmeter sync` there, or install the hub's version here."
            )
        return False

    wanted = definitions.from_files()
    if not _is_current(db, wanted):
        with locked(db, Lock.SCHEMA):
            # Another process may have done it while we waited for the lock.
            if not _is_current(db, wanted):
                upgrade(db, wanted)
    return True


def upgrade(db: Connection, wanted: definitions.Definitions) -> None:
    """Migrates the tables and remakes the views and functions. If any of it fails, nothing has changed."""
    from seatmeter.db.upgrade.migrate import migrate
    from seatmeter.db.upgrade.templates import rendered

    filled_in = {name: each._replace(text=rendered(each.text)) for name, each in wanted.items()}
    with db.transaction():
        with definitions.remade(db, filled_in, is_new=_stored_format(db) is None):
            migrate(db)
        store_value(db, "definitions", definitions.digest(wanted))


def _stored_format(db: Connection) -> str | None:
    if one(db, "select to_regclass('setting') is null as missing").missing:
        return None
    stored: str | None = one(db, "select max(version_num) as format from alembic_version").format
    return stored


def _is_current(db: Connection, wanted: definitions.Definitions) -> bool:
    return _stored_format(db) == formats()[-1] and stored_value(db, "definitions") == definitions.digest(wanted)
