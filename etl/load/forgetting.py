"""Removes the names that were stored before their folders became private, as privacy.py does for new rows."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Column, and_, case, column, func, not_, select, table

from seatmeter.db.alchemy import execute
from seatmeter.db.database import Connection, sql_file
from seatmeter.db.tables import metadata
from seatmeter.etl.rows import columns
from seatmeter.etl.rows.tables import AGENT_TYPE_FACTS, EVIDENCE, NAMELESS_FACTS, EvidenceTable
from seatmeter.etl.rows.without_names import empty_value

_FORGOTTEN = table("forgotten", column("context_key"), column("session_id"))


def forget_folders(db: Connection, machine: str, folders: Sequence[str], built_in_agents: Sequence[str]) -> None:
    """It looks only at evidence, since derived rows lag behind a load or a machine's new name."""
    names = {"machine": machine, "folders": list(folders)}
    with db.transaction():
        db.execute("create temp table forgotten (context_key bigint, session_id text, agent_id text)")
        db.execute(sql_file("privacy/find_forgotten"), names)
        db.execute("analyze forgotten")
        for evidence in EVIDENCE:
            _clear(db, evidence, built_in_agents)
        _clear_facts(db, built_in_agents)
        db.execute(sql_file("privacy/forget_files"), names)
        db.execute("insert into pending (context_key, session_id) select context_key, session_id from forgotten")
        db.execute("drop table forgotten")


def _clear(db: Connection, evidence: EvidenceTable, built_in_agents: Sequence[str]) -> None:
    stored = metadata.tables[evidence.name]
    is_forgotten = stored.c.context_key.in_(select(_FORGOTTEN.c.context_key))
    if evidence.private_rows:
        name, values = evidence.private_rows
        execute(db, stored.delete().where(is_forgotten, stored.c[name].in_(values)))
    named = [each for each in columns.columns_of(evidence.row) if each.type is str and each.may_hold_a_name]
    if named:
        cleared = {each.name: _cleared(stored.c[each.name], each, built_in_agents) for each in named}
        execute(db, stored.update().where(is_forgotten).values(cleared))


def _cleared(stored: Column[Any], declared: columns.Column, built_in_agents: Sequence[str]) -> Any:
    if rule := declared.mark(columns.InPrivate):
        return func.regexp_replace(stored, rule.pattern, rule.replacement, "g")
    if columns.AGENT_TYPE in declared.marks:
        return case((stored.in_(built_in_agents), stored), else_=empty_value(declared))
    return empty_value(declared)


def _clear_facts(db: Connection, built_in_agents: Sequence[str]) -> None:
    facts = metadata.tables["context_fact"]
    is_forgotten = and_(
        facts.c.session_id.in_(select(_FORGOTTEN.c.session_id)),
        facts.c.context_key.in_(select(_FORGOTTEN.c.context_key)),
    )
    # Each context has a `cwd` fact, which holds the time when its machine loaded it. That one becomes the mark.
    execute(db, facts.update().where(is_forgotten, facts.c.kind == "cwd").values(kind="private", value="", at=None))
    is_built_in = and_(facts.c.kind.in_(AGENT_TYPE_FACTS), facts.c.value.in_(built_in_agents))
    execute(db, facts.delete().where(is_forgotten, facts.c.kind.not_in(NAMELESS_FACTS), not_(is_built_in)))
