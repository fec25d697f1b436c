"""The MetaData states today's schema, and the migrations must arrive at it."""

from pathlib import Path

import pytest
from sqlalchemy import create_mock_engine

from seatmeter.db.alchemy import execute
from seatmeter.db.tables import metadata
from seatmeter.db.upgrade.migrate import SCRIPTS
from seatmeter.db.upgrade.schema import formats
from tests.sql.test_migrations import load_frozen
from tests.team import Team

# An upgrade makes the inbox's checks straight from the rows, so only the other tables' checks can differ.
CATALOG = """
    select relname, attname, concat_ws(' ', format_type(atttypid, atttypmod), attcollation::regcollation, attnotnull,
        attidentity, attgenerated, pg_get_expr(adbin, adrelid))
    from pg_class
    join pg_attribute on attrelid = pg_class.oid and attnum > 0 and not attisdropped
    left join pg_attrdef on (adrelid, adnum) = (attrelid, attnum)
    where relnamespace = 'seatmeter'::regnamespace and relkind = 'r'
    union all
    select conrelid::regclass::text, conname, pg_get_constraintdef(oid)
    from pg_constraint
    where connamespace = 'seatmeter'::regnamespace and contype <> 'n' and convalidated
    union all
    select tablename, indexname, indexdef from pg_indexes where schemaname = 'seatmeter'
"""


def catalog(team):
    return {tuple(row) for row in team.db.execute(CATALOG) if row[0] != "alembic_version"}


@pytest.mark.parametrize(
    "frozen", [None, *(path.name[7:11] for path in (Path(__file__).parents[2] / "sql").glob("format-*.sql.gz"))]
)
def test_a_migrated_database_equals_the_metadata(server, tmp_path, frozen):
    with Team(server, tmp_path, "template0") as migrated, Team(server, tmp_path, "template0") as declared:
        if frozen:
            load_frozen(migrated, frozen)
        migrated.run("seats")
        declared.db.execute("create schema seatmeter")
        metadata.create_all(
            create_mock_engine("postgresql://", lambda ddl, *_: execute(declared.db, ddl)), checkfirst=False
        )
        assert catalog(migrated) == catalog(declared)


def test_the_migrations_are_one_chain_in_the_order_of_their_numbers():
    assert [script.revision for script in SCRIPTS.walk_revisions()] == formats()[::-1]
