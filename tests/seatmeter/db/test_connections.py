import itertools
import os
import ssl

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db import database
from seatmeter.db.upgrade.migrate import migrate


@pytest.mark.parametrize(
    ("server_sessions", "status"), [([1, 1], 2), ([1, 2, 3], 2), ([1, 2, 1], 0)], ids=["shared", "swapped", "kept"]
)
def test_a_pooler_is_refused_unless_it_keeps_each_clients_session(team, monkeypatch, server_sessions, status):
    answers = itertools.cycle(server_sessions)
    monkeypatch.setattr(database, "_server_pid", lambda _: next(answers))
    assert ("transaction mode" in team.run("sync", status=status).err) == bool(status)


def test_verify_full_trusts_the_systems_authorities_where_no_certificate_is_named(team, monkeypatch):
    monkeypatch.setattr(os, "environ", {"HOME": str(team.folder)})
    database.connect(f"{team.conninfo} sslmode=verify-full").close()
    assert os.environ["PGSSLROOTCERT"] == (ssl.get_default_verify_paths().cafile or "system")


@pytest.mark.parametrize("is_shared", [False, True])
def test_jit_is_turned_off_only_in_a_database_that_holds_nothing_else(server, is_shared):
    name = server.create("template0")
    with database.connect(make_conninfo(server.conninfo, dbname=name)) as db:
        if is_shared:
            db.execute("create table public.orders ()")
        migrate(db)
        query = "select setconfig from pg_db_role_setting join pg_database on oid = setdatabase where datname = %s"
        assert db.execute(query, [name]).fetchall() == ([] if is_shared else [(["jit=off"],)])
    server.drop(name)


def test_psql_sends_no_start_up_options_to_a_pooler(team, monkeypatch, capfd):
    monkeypatch.setattr("seatmeter.db.psql.is_pooled", lambda _: True)
    team.settings(timezone="Asia/Tokyo")
    (team.folder / "user" / ".psqlrc").write_text("\\echo mine")
    team.run("psql", "-Atc", "select count(*), current_setting('timezone') from step_cost", "-c", "\\! echo $PGOPTIONS")
    assert capfd.readouterr().out == "mine\n0|Asia/Tokyo\n\n"
