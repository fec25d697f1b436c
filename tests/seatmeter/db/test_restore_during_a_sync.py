"""A restore or an upgrade while a laptop is connected. The hub has no right to end the laptop's sessions."""

import copy
import os
import subprocess
import uuid

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db.backups import restore
from seatmeter.db.database import connect
from seatmeter.db.upgrade import definitions
from seatmeter.db.upgrade.schema import upgrade
from seatmeter.etl.machines import sync
from tests.lines import step
from tests.team import COMMAND, Team


@pytest.fixture
def hub(server, tmp_path):
    with Team(server, tmp_path, "template0") as hub:
        hub.login = f"hub_{uuid.uuid4().hex}"
        hub.db.execute(f"create role {hub.login} login; alter database {hub.database} owner to {hub.login}")
        hub.env["SEATMETER_DATABASE_URL"] = make_conninfo(hub.conninfo, user=hub.login)
        hub.run("sync")
        yield hub


@pytest.fixture
def laptop(hub):
    login, laptop = f"anna_{uuid.uuid4().hex}", copy.copy(hub)
    hub.db.execute(f"create role {login} login; select allow_push('{login}')")
    hub.run("backup", hub.folder / "early.dump")
    laptop.home, laptop.claude = hub.folder / "laptop-home", hub.folder / "laptop-claude"
    laptop.conninfo = make_conninfo(hub.conninfo, user=login)
    laptop.env = hub.env | {
        "SEATMETER_HOME": str(laptop.home),
        "CLAUDE_CONFIG_DIR": str(laptop.claude),
        "SEATMETER_DATABASE_URL": laptop.conninfo,
    }
    laptop.home.mkdir()
    laptop.settings("[machines.laptop]")
    return laptop


@pytest.mark.parametrize(
    ("has_workers", "is_known"),
    [
        pytest.param(False, True, marks=pytest.mark.slow),
        (True, True),
        pytest.param(False, False, marks=pytest.mark.slow),
    ],
    ids=["alone", "workers", "new machine"],
)
def test_a_restore_during_a_laptops_sync_loses_no_step(hub, laptop, monkeypatch, has_workers, is_known):
    def work(minutes):
        for session in ("s1", "s2"):
            laptop.write(f"{session}.jsonl", *(step(minute, session) for minute in minutes))

    work(range(5))
    laptop.run("sync")
    if is_known:
        hub.run("sync")
        hub.run("backup", hub.folder / "early.dump")
    work(range(5, 10))
    laptop.run("sync")
    work(range(10, 15))
    load = sync.Sync._load

    def restore_and_load(*arguments):
        command = [*COMMAND, "restore", hub.folder / "early.dump", "--replace"]
        subprocess.run(command, env=os.environ | hub.env, check=True, capture_output=True)
        return load(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(sync.Sync, "_load", restore_and_load)
        if has_workers:
            patch.setattr(sync, "_BYTES_WORTH_WORKERS", 0)
            patch.setattr(sync, "cores", lambda: 2)
        interrupted = laptop.run("sync", status=None)
    laptop.run("sync")
    assert hub.json("usage")["total"]["steps"] == 30
    assert interrupted.status and "was restored" in interrupted.err


@pytest.mark.slow
def test_a_laptops_temporary_view_does_not_block_a_restore(hub, laptop):
    with connect(laptop.conninfo) as idle:
        idle.execute("create temp view mine as select * from own_machine")
        assert "Restored" in hub.run("restore", hub.folder / "early.dump").out


@pytest.mark.slow
def test_a_laptops_temporary_view_does_not_block_an_upgrade(hub, laptop):
    changed = definitions.Definition("create or replace view own_project as select 1 as other", is_public=False)
    with connect(laptop.conninfo) as idle, connect(hub.env["SEATMETER_DATABASE_URL"]) as db:
        idle.execute("create temp view mine as select * from own_project")
        upgrade(db, definitions.from_files() | {"own_project": changed})
    assert hub.sql("select other from own_project") == [(1,)]


@pytest.mark.slow
def test_a_hub_that_may_end_sessions_frees_its_tables_of_temporary_views(hub, laptop):
    hub.db.execute(f"grant pg_signal_backend to {hub.login}; delete from setting where name = 'definitions'")
    with connect(laptop.conninfo) as idle:
        idle.execute("create temp view mine as select * from action_kind")
        hub.run("sync")
        assert hub.sql("select from pg_views where viewname = 'mine'") == []


@pytest.mark.slow
def test_a_restore_gives_up_on_a_laptops_open_transaction(hub, laptop, monkeypatch):
    monkeypatch.setattr(restore, "_LOCK_TIMEOUT", "50ms")
    with connect(laptop.conninfo) as stuck, stuck.transaction():
        stuck.execute("insert into inbox_claim (machine) values ('laptop')")
        assert "pg_signal_backend" in hub.run("restore", hub.folder / "early.dump", status=1).err
