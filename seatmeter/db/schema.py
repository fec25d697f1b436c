"""Brings the schema up to date, where this role may."""

import hashlib
import re
from collections.abc import Mapping
from graphlib import TopologicalSorter

from seatmeter.db.database import SQL, Connection, Lock, locked, one, setting, store_setting
from seatmeter.db.migrate import migrate, migrations
from seatmeter.errors import Failure


def prepare(db: Connection) -> bool:
    """Makes the schema current and returns True on the hub. A role that only pushes gets False."""
    state = one(
        db,
        """select
            (select pg_has_role(nspowner, 'usage') from pg_namespace where nspname = 'seatmeter') is not false
                as is_hub,
            to_regclass('setting') is not null as exists""",
    )
    revisions = list(migrations())
    stored = one(db, "select max(version_num) as head from alembic_version").head if state.exists else None
    if stored and stored not in revisions:
        raise Failure(
            f"The database has format {stored}, from a newer Seatmeter; this one has {revisions[-1]}. "
            "Upgrade Seatmeter on this machine."
        )
    if not state.is_hub:
        if not stored:
            raise Failure("This role cannot use the seatmeter schema. Grant it the right to push, on the hub.")
        if stored != revisions[-1]:
            raise Failure(
                f"This Seatmeter has format {revisions[-1]}, and the hub's database has {stored}. "
                "Upgrade the hub and run `seatmeter sync` there, or install the hub's version here."
            )
        return False

    definitions = {
        path.stem: path.read_text("utf-8")
        for folder in ("derive", "models", "public")
        for path in sorted((SQL / folder).rglob("*.sql"))
    }
    digest = hashlib.sha256("".join(definitions.values()).encode()).hexdigest()
    if stored != revisions[-1] or setting(db, "definitions") != digest:
        with locked(db, Lock.SCHEMA):
            if stored != revisions[-1]:
                migrate(db)
            with db.transaction():
                define(db, definitions)
                store_setting(db, "definitions", digest)
    return True


def define(db: Connection, definitions: Mapping[str, str]) -> None:
    """Runs each definition after those that it uses. None is dropped, so users' views on them survive."""
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, text in definitions.items():
        code = re.sub(r"--.*", "", text)
        used = re.findall(r"\b(?:from|join|setof)\s+(\w+)", code) + re.findall(r"(\w+)\(", code)
        order.add(name, *sorted((set(used) & definitions.keys()) - {name}))
    for name in order.static_order():
        db.execute(definitions[name].encode())
