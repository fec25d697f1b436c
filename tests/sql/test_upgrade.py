"""An upgrade remakes our views and functions around whatever users have built on them."""

import gzip
import uuid
from pathlib import Path

import psycopg
import pytest

from seatmeter.db.psql import run_program
from seatmeter.db.upgrade import schema
from seatmeter.db.upgrade.definitions import Definition, from_files
from seatmeter.errors import Failure
from tests.lines import step
from tests.team import Team

ALL = "'2026-01-01', '2027-01-01'"
USERS_OWN = f"""
    create view public.on_view as select * from charge;
    create view public.on_function as select * from charges({ALL});
    create view in_our_schema as select seat, cost_usd from totals({ALL}, '{{seat}}');
    create materialized view public.stored as select cost_usd from step_costs({ALL});
"""
NAMES = ["public.on_view", "public.on_function", "in_our_schema", "public.stored"]


def costs(team, names=NAMES):
    return [team.sql(f"select sum(cost_usd) from {name}")[0].sum for name in names]


def with_a_new_column(definitions, column):
    """The priced steps as a later release might define them."""
    text = definitions["charges"].text
    head, body = text.split("\n)\nlanguage")
    columns, rest = body.split("\n    from step", 1)
    text = f"{head}, {column} integer\n)\nlanguage{columns}\n, 7 as {column}\n    from step{rest}"
    return definitions | {"charges": Definition(text, is_public=True)}


@pytest.fixture
def used(team):
    team.write("s1.jsonl", step(write=100_000))
    team.run("sync")
    team.db.execute(USERS_OWN)
    return team


def test_the_priced_steps_gain_columns_under_a_users_views_and_their_grants(used):
    reader = f"reader_{uuid.uuid4().hex}"
    used.db.execute(
        f"""create role {reader}; grant usage on schema seatmeter to {reader};
        grant select on all tables in schema seatmeter, public to {reader};
        revoke execute on function charges from public; grant execute on function charges to {reader}"""
    )
    first = with_a_new_column(from_files(), "added")
    schema.upgrade(used.db, first)
    schema.upgrade(used.db, with_a_new_column(first, "added_later"))
    used.db.execute(f"refresh materialized view public.stored; set role {reader}")
    assert used.sql("select added, added_later from charge") == [(7, 7)]
    assert costs(used) == pytest.approx([1.0025] * 4)
    assert used.sql(
        "select has_function_privilege('public', oid, 'execute') from pg_proc where proname = 'charges'"
    ) == [(False,)]


@pytest.mark.slow
def test_an_old_shape_is_kept_only_while_a_users_view_calls_it(used):
    kept = "select from pg_proc where proname ~ '_kept_'"
    schema.upgrade(used.db, from_files())
    assert len(used.sql(kept)) == 0
    schema.upgrade(used.db, later := with_a_new_column(from_files(), "added"))
    assert len(used.sql(kept)) == 1
    used.db.execute("drop view public.on_function")
    schema.upgrade(used.db, later)
    assert len(used.sql(kept)) == 0


def test_a_migration_may_alter_any_table(used, monkeypatch):
    alter = "alter table price alter model type varchar(500); alter table step alter at type timestamptz(3)"
    monkeypatch.setattr("seatmeter.db.upgrade.migrate.migrate", lambda db: db.execute(alter))
    schema.upgrade(used.db, from_files())
    assert costs(used) == pytest.approx([1.0025] * 4)


def test_a_function_whose_parameter_and_column_share_a_name_can_be_remade(team):
    text = "create or replace function twin(since integer) returns table (since integer) begin atomic select $1; end"
    for _ in range(2):
        schema.upgrade(team.db, from_files() | {"twin": Definition(text, is_public=True)})
    assert team.sql("select since from twin(3)") == [(3,)]


def test_a_failed_upgrade_changes_nothing(used):
    with pytest.raises(psycopg.errors.UndefinedTable):
        schema.upgrade(used.db, from_files() | {"bad": Definition("create view bad as select from nowhere", False)})
    assert costs(used) == pytest.approx([1.0025] * 4)


def test_a_model_that_is_gone_is_dropped_unless_a_user_relies_on_it(team):
    schema.upgrade(team.db, from_files() | {"old": Definition("create view old as select 1 as one", False)})
    team.db.execute("create view public.mine as select * from old")
    with pytest.raises(Failure, match="uses old"):
        schema.upgrade(team.db, from_files())
    assert team.sql("select one from public.mine") == [(1,)]
    team.db.execute("drop view public.mine")
    schema.upgrade(team.db, from_files())
    assert team.sql("select to_regclass('old')") == [(None,)]


def test_users_views_on_the_functions_of_format_0004_survive_and_its_models_go(server, tmp_path):
    with Team(server, tmp_path, template="template0") as team:
        dump = tmp_path / "dump.sql"
        dump.write_bytes(gzip.decompress(Path(__file__).with_name("format-0004.sql.gz").read_bytes()))
        assert run_program("psql", team.conninfo, ["-q", "-v", "ON_ERROR_STOP=1", "-f", str(dump)]).returncode == 0
        team.db.execute(USERS_OWN)
        schema.upgrade(team.db, with_a_new_column(from_files(), "added"))
        assert team.sql("select added from charge") == [(7,), (7,)]
        assert costs(team) == pytest.approx([2.005] * 4)
        left = team.sql("select proname from pg_proc where pronamespace = 'seatmeter'::regnamespace")
        assert {row.proname.partition("_kept_")[0] for row in left} <= from_files().keys()
