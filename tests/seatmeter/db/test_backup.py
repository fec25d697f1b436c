import copy
import uuid

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db.psql import run_program
from seatmeter.db.upgrade.migrate import migrate
from tests.lines import prompt, seat, step
from tests.team import Team


@pytest.fixture
def dump(team):
    team.write("s1.jsonl", seat("builder"), prompt(), step(1, write=5000), step(2, read=5000))
    team.run("sync")
    team.run("backup", team.folder / "team.dump")
    return team.folder / "team.dump"


@pytest.fixture
def empty(server, tmp_path):
    with Team(server, tmp_path / "empty", "template0") as team:
        yield team


def figures(team):
    return team.json("usage", "--by", "seat,machine,model,trigger")


def add_a_step(team):
    team.write("s1.jsonl", step(3))
    team.run("sync")
    return figures(team)


def test_a_backup_restored_into_an_empty_home_gives_the_same_figures(team, dump):
    private = copy.copy(team)
    private.env = team.env | {"SEATMETER_HOME": str(team.folder / "new"), "SEATMETER_DATABASE_URL": ""}
    assert "Settings are not in a backup" in private.run("restore", dump).out
    assert figures(private) == figures(team)

    private.run("backup", now="2026-12-14")
    again = team.folder / "new" / "backups" / "seatmeter-20261214T000000Z.dump"
    assert list(again.parent.iterdir()) == [again]
    assert again.stat().st_mode & 0o777 == 0o600
    team.run("restore", again, "--replace")
    assert figures(private) == figures(team)


@pytest.mark.slow
def test_restore_overwrites_data_only_when_asked_and_a_sync_then_catches_up(team, dump):
    then, now = figures(team), add_a_step(team)
    assert "--replace" in team.run("restore", dump, status=1).err
    assert figures(team) == now
    said = team.run("restore", dump, "--replace").out
    assert figures(team) == then
    [copy] = (team.home / "backups").iterdir()
    assert str(copy) in said
    team.run("restore", copy, "--replace")
    assert figures(team) == now
    team.run("restore", dump, "--replace")
    team.run("sync")
    assert figures(team) == now


def test_a_database_that_was_only_opened_counts_as_empty(team, dump, empty):
    empty.run("sync")
    empty.run("restore", dump)
    assert figures(empty) == figures(team)


@pytest.mark.parametrize("kept", [0, 0.5, 0.9999])
def test_a_failed_restore_loses_nothing(team, dump, kept):
    now = add_a_step(team)
    whole = dump.read_bytes()
    dump.write_bytes(whole[: int(len(whole) * kept)])
    assert str(dump) in team.run("restore", dump, "--replace", status=1).err
    assert figures(team) == now


def test_backup_overwrites_a_backup_and_nothing_else(team, dump):
    (team.folder / "notes.txt").write_text("mine")
    for file in (team.home / "seatmeter.toml", team.folder / "notes.txt"):
        before = file.read_bytes()
        assert "not overwritten" in team.run("backup", file, status=2).err
        assert file.read_bytes() == before
    before = dump.read_bytes()
    add_a_step(team)
    team.run("backup", dump)
    assert dump.read_bytes() != before


def test_a_backup_that_cannot_be_read_back_does_not_appear(team, dump, monkeypatch):
    def on_a_bad_disk(*arguments, **options):
        done = run_program(*arguments, **options)
        [draft] = team.folder.glob(".seatmeter-*/*")
        draft.write_bytes(draft.read_bytes()[:-20])
        return done

    monkeypatch.setattr("seatmeter.db.backups.backup.run_program", on_a_bad_disk)
    assert "No backup was written" in team.run("backup", team.folder / "new.dump", status=1).err
    assert not (team.folder / "new.dump").exists()


def test_a_failed_backup_leaves_the_last_one(team, dump):
    role, before = f"hub_{uuid.uuid4().hex}", dump.read_bytes()
    team.db.execute(f"create role {role} login; alter schema seatmeter owner to {role}")
    team.env["SEATMETER_DATABASE_URL"] = make_conninfo(team.conninfo, user=role)
    assert "No backup was written" in team.run("backup", dump, status=1).err
    assert dump.read_bytes() == before
    assert not list(team.folder.glob(".seatmeter-*"))


def test_a_role_that_owns_only_the_schema_can_restore(team, dump, empty):
    role = f"hub_{uuid.uuid4().hex}"
    empty.db.execute(f"create role {role} login; create schema seatmeter authorization {role}")
    empty.env["SEATMETER_DATABASE_URL"] = make_conninfo(empty.conninfo, user=role)
    empty.run("restore", dump)
    assert figures(empty) == figures(team)


def test_an_older_formats_backup_is_migrated(team, empty):
    migrate(empty.db, "0004")
    empty.db.execute("insert into machine (machine) values ('old')")
    empty.run("backup", team.folder / "old.dump")
    current = team.sql("select * from alembic_version")
    team.run("restore", team.folder / "old.dump")
    assert figures(team)["total"]["steps"] == 0
    assert team.sql("select * from alembic_version") == current
    assert team.sql("select machine from machine") == [("old",)]


def test_a_newer_formats_backup_is_refused(team, empty):
    team.db.execute("update alembic_version set version_num = '9999'")
    team.run("backup", team.folder / "new.dump")
    assert "from a newer Seatmeter" in empty.run("restore", team.folder / "new.dump", status=1).err


def test_a_users_own_views_are_not_dropped(team, dump):
    team.db.execute("create view public.mine as select * from seat_week")
    assert "public.mine" in team.run("restore", dump, "--replace", status=1).err
    assert team.sql("select * from public.mine")


def test_backup_says_when_there_is_nothing_to_write_or_nowhere_to_write_it(empty):
    assert "nothing to back up" in empty.run("backup", status=1).err
    assert "no folder" in empty.run("backup", empty.folder / "nowhere" / "a.dump", status=2).err


def test_a_backup_of_a_newer_postgres_says_which_to_install(team, dump):
    """The sixth and seventh bytes are the version of the archive's format."""
    archive = dump.read_bytes()
    dump.write_bytes(archive[:6] + b"\x63" + archive[7:])
    said = team.run("restore", dump, "--replace", status=1).err
    assert f"Install Postgres {team.db.info.server_version // 10_000} beside it" in said and "seatmeter merge" in said
