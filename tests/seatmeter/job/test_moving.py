"""From the private database to a server of the team's own."""

import copy
import shutil
import uuid

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster import datadir
from tests.lines import step
from tests.team import Team

NOW = "2026-12-21T08:00"


@pytest.fixture
def alone(team, written, blank_cluster, monkeypatch):
    """The same home with no server named. `forget` deletes its older transcript."""
    monkeypatch.setattr(datadir, "create", lambda data, *_: shutil.copytree(blank_cluster, data))
    alone = copy.copy(team)
    alone.env = team.env | {"SEATMETER_DATABASE_URL": ""}
    alone.forget = team.write("old.jsonl", step("2026-10-01T10:00:00Z"), step("2026-12-15T10:00:00Z")).unlink
    team.write("kept.jsonl", step("2026-12-16T10:00:00Z", "s2"))
    return alone


def steps(team):
    return team.json("usage", now=NOW)["total"]["steps"]


def use_the_server_as_an_earlier_release_did(team):
    """It took no notice of the private database."""
    (team.home / "postgres").rename(team.folder / "aside")
    team.run("sync", now=NOW)
    (team.folder / "aside").rename(team.home / "postgres")
    (team.home / "uses-server").unlink(missing_ok=True)


def test_an_empty_server_gets_the_history_and_no_mail_goes_twice(server, team, post, alone):
    alone.run("run", now=NOW)
    alone.run("change", "add", "shorter contexts", now=NOW)
    alone.forget()
    (team.home / "sent.json").unlink()
    before = alone.json("usage", "--by", "machine,seat,week", now=NOW)
    with Team(server, team.folder / "other", "template0") as empty:
        team.env["SEATMETER_DATABASE_URL"] = empty.conninfo
        said = team.run("run", now="2026-12-22T08:00").err
        assert team.json("usage", "--by", "machine,seat,week", now=NOW) == before
        assert "3 steps" in said and empty.sql("select text from change") == [("shorter contexts",)]
        assert [backup.steps for backup in automatic_backups(team.home / "backups")] == [3, 3]
        team.run("status", now="2026-12-22T08:00")
    assert post.subjects == ["2026-12-14"]

    for command in ("run", "sync", "backup"):
        assert "in the crontab too" in alone.run(command, now="2026-12-28T08:00", status=2).err
    assert [subject[:20] for subject in post.subjects] == ["2026-12-14", "Seatmeter cannot run"]


@pytest.mark.slow
def test_a_servers_backup_is_not_restored_into_a_private_database_when_cron_lacks_the_variable(team, alone):
    team.run("run", now=NOW)
    assert len(automatic_backups(team.home / "backups")) == 1
    assert "SEATMETER_DATABASE_URL" in alone.run("run", now=NOW, status=2).err
    assert not (team.home / "postgres").exists()
    (team.home / "uses-server").unlink()
    assert steps(alone) == 3


def test_history_on_both_sides_stops_commands_until_it_is_merged(team, alone):
    alone.run("sync", now=NOW)
    alone.forget()
    new = team.write("new.jsonl", step("2026-12-20T10:00:00Z", "s3"))
    use_the_server_as_an_earlier_release_did(team)
    new.unlink()
    error = team.run("status", now=NOW, status=2).err
    assert "2 steps" in error and "`seatmeter merge`" in error
    assert team.sql("select count(*) from sighting") == [(2,)]
    assert "2 steps" in team.run("merge", now=NOW).out
    assert steps(team) == 4
    assert "no private database" in team.run("merge", now=NOW, status=2).err


@pytest.mark.slow
def test_a_server_that_has_all_the_history_already_is_simply_used(team, alone):
    alone.run("sync", now=NOW)
    use_the_server_as_an_earlier_release_did(team)
    assert not team.run("sync", now=NOW).err
    alone.run("sync", status=2)


@pytest.mark.slow
def test_a_private_database_that_cannot_be_opened_is_not_passed_over(team, alone):
    alone.run("sync", now=NOW)
    (team.home / "postgres/data/PG_VERSION").write_text("99\n")
    assert "`seatmeter merge FILE`" in team.run("run", now=NOW, status=1).err


def test_an_empty_server_is_not_used_while_a_backup_holds_history(server, team, alone):
    team.run("run", now=NOW)
    [backup] = automatic_backups(team.home / "backups")
    alone.forget()
    with Team(server, team.folder / "other") as empty:
        team.env["SEATMETER_DATABASE_URL"] = empty.conninfo
        assert f"seatmeter restore {backup.file}" in team.run("sync", now=NOW, status=1).err
        team.run("restore", backup.file)
        assert steps(team) == 3


@pytest.mark.slow
def test_a_laptop_that_ran_alone_pushes_and_is_told_how_to_hand_over_its_history(team, alone):
    alone.run("sync", now=NOW)
    alone.forget()
    hub, login = copy.copy(team), f"anna_{uuid.uuid4().hex}"
    hub.env = team.env | {"SEATMETER_HOME": str(team.folder / "hub")}
    team.db.execute(f"create role {login} login; select allow_push('{login}')")
    team.env["SEATMETER_DATABASE_URL"] = make_conninfo(team.conninfo, user=login)
    assert "seatmeter merge" in team.run("sync", now=NOW).out
    assert steps(hub) == 1

    alone.run("backup", team.folder / "old.dump")
    for _ in range(2):
        hub.run("merge", team.folder / "old.dump", now=NOW)
    team.write("kept.jsonl", step("2026-12-17T10:00:00Z", "s2"))
    team.run("sync", now=NOW)
    [row] = hub.json("usage", "--by", "machine", now=NOW)["rows"]
    assert (row["machine"], row["steps"]) == ("studio", 4)


@pytest.mark.slow
def test_the_demos_history_never_goes_to_a_server(team, alone):
    (team.home / "made-up-team").mkdir()
    alone.run("sync", now=NOW)
    assert steps(team) == 3
    assert team.sql("select from sighting") == []
