"""Remakes our views and functions at an upgrade, and never touches what users have built on them.

Ours are first emptied, so that migrations are free to alter any table, and the private ones are dropped.
Afterwards each is defined from its file. Postgres lets a view gain columns in place, but not a function. So
a function whose shape changes is made anew, and if a user's view calls the old one, that one stays under
another name and passes the call on.
"""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from graphlib import TopologicalSorter
from typing import Any, NamedTuple

import psycopg
from psycopg import sql

from seatmeter.db.database import SQL, Connection, sql_file, store_value, stored_value
from seatmeter.db.dimensions import DIMENSIONS
from seatmeter.errors import Failure

# Users' own views may lie in our schema, so an upgrade records which names are ours. Format 0004 did not.
_NAMES_IN_FORMAT_0004 = """
    agent_facts agent_runs allow_push allowance_parts allowance_spend breakdown bridge calendar_week charge charges
    context_over_time context_sizes context_steps damaged_file derive_contexts derive_steps fan_outs first_monday
    kind_of limit_hit merged_sightings meter_reading opaque_charges position_band seat_evidence seat_period seat_week
    session_contexts setups_used shed_usd size_band split_change step_cost step_costs subagent_types team_midnights
    team_zone totals unseen_runs verdict_units week_bridge week_over_week weekly_costs what_if
"""
_KEPT = "_kept_"


class Definition(NamedTuple):
    text: str
    is_public: bool


Definitions = dict[str, Definition]


@cache
def from_files() -> Definitions:
    return {
        path.stem: Definition(path.read_text("utf-8"), folder == "public")
        for folder in ("derive", "models", "public")
        for path in sorted((SQL / folder).rglob("*.sql"))
    }


def digest(definitions: Definitions) -> str:
    """It covers the rows and the dimensions too, since lists of columns and the inbox's checks come from them."""
    rows = b"".join(path.read_bytes() for path in sorted((SQL.parent / "etl" / "rows").glob("*.py")))
    texts = "".join(each.text for each in definitions.values()) + repr(DIMENSIONS)
    return hashlib.sha256(texts.encode() + rows).hexdigest()


@contextmanager
def remade(db: Connection, definitions: Definitions, *, is_new: bool) -> Iterator[None]:
    """Ours are out of the way inside the block, and defined anew after it. Call it in a transaction."""
    names = [] if is_new else (stored_value(db, "defined_names") or _NAMES_IN_FORMAT_0004).split()
    ours = _query(db, "hollow_out", names=names)
    # The empty bodies are PL/pgSQL, which would refuse a parameter and a column of one name.
    db.execute("set local check_function_bodies = off")
    for old in ours:
        db.execute(old.command)
    db.execute("set local check_function_bodies = on")
    public = {name for name, definition in definitions.items() if definition.is_public}
    in_use = [old for old in ours if old.name not in public and not _drop(db, old.kind, old.identity)]
    kept = [old.name for old in in_use if old.name not in definitions]
    if gone := [name for name in kept if name.partition(_KEPT)[0] not in definitions]:
        raise Failure(
            f"The database was not upgraded: something of your own uses {', '.join(gone)}, which this version no "
            "longer has. In `seatmeter psql --as-is`, change it to use the views and functions in docs/sql.md, or "
            "drop it. Then try again."
        )
    existing = [row.oid for row in db.execute("select oid from pg_class")]

    yield

    for name in _in_order_of_use(definitions):
        if is_new:
            db.execute(definitions[name].text.encode())
        else:
            kept += _define(db, name, definitions[name].text)
    for name in kept:
        _pass_calls_on(db, name)
    for grant in _query(db, "grants_for_readers", existing=existing):
        db.execute(grant.command)
    store_value(db, "defined_names", " ".join([*definitions, *kept]))


def _in_order_of_use(definitions: Definitions) -> Iterator[str]:
    order: TopologicalSorter[str] = TopologicalSorter()
    for name, definition in definitions.items():
        code = re.sub(r"--.*", "", definition.text)
        used = re.findall(r"\b(?:from|join|setof)\s+(\w+)", code) + re.findall(r"(\w+)\(", code)
        order.add(name, *sorted((set(used) & definitions.keys()) - {name}))
    yield from order.static_order()


def _define(db: Connection, name: str, text: str) -> list[str]:
    """Returns the new name of the old function, if it had another shape and a user's view still calls it."""
    for old in _query(db, "function_shape", name=name):
        kept = f"{name}{_KEPT}{old.oid}"
        with db.transaction():
            db.execute(f"alter function {name} rename to {kept}".encode())
            db.execute(text.encode())
            [new] = _query(db, "function_shape", name=name)
            if (new.parameters, new.result) == (old.parameters, old.result):
                raise psycopg.Rollback
            db.execute(f"revoke all on function {name} from public".encode())
            for role in old.callers:
                db.execute(f"grant execute on function {name} to {role}".encode())
            return [] if _drop(db, "function", kept) else [kept]
    db.execute(text.encode())
    return []


def _pass_calls_on(db: Connection, kept: str) -> None:
    [old] = _query(db, "function_shape", name=kept)
    columns = ", ".join(sql.Identifier(column).as_string() for column in old.column_names) or "*"
    arguments = ", ".join(f'"{name}" => "{name}"' for name in old.parameter_names)
    db.execute(
        f"""create or replace function {kept}({old.parameters}) returns {old.result}
        language sql stable parallel safe
        begin atomic select {columns} from {kept.partition(_KEPT)[0]}({arguments}); end""".encode()
    )


def _drop(db: Connection, kind: str, identity: str) -> bool:
    """Returns False, and leaves it, if something uses it. A session's temporary view goes with it."""
    if _query(db, "lasting_users", **{"view": None, "function": None, kind: identity}):
        return False
    db.execute(f"drop {kind} {identity} cascade".encode())
    return True


def _query(db: Connection, file: str, **parameters: object) -> list[Any]:
    return db.execute(sql_file(f"upgrade/{file}"), parameters).fetchall()
