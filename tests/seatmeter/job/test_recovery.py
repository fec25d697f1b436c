"""Automatic backups, and coming back from them on a private cluster."""

import shutil

import pytest

from seatmeter.db.backups.rotation import automatic_backups
from seatmeter.db.cluster import datadir
from tests.lines import step

RESTORED = "Seatmeter restored its database from a backup"


@pytest.fixture
def private(team, written, blank_cluster, monkeypatch):
    """A new cluster is a copy of an empty one, which is several times faster than making it."""
    monkeypatch.setattr(datadir, "create", lambda data, *_: shutil.copytree(blank_cluster, data))
    team.env["SEATMETER_DATABASE_URL"] = ""
    team.write("old.jsonl", step("2026-12-15T10:00:00Z"))


def steps(team):
    return team.json("usage")["total"]["steps"]


@pytest.mark.slow
def test_a_lost_cluster_comes_back_whoever_opens_it_first_and_repeats_no_mail(team, post, private):
    team.run("run", now="2026-12-21T08:00")
    team.write("new.jsonl", step("2026-12-22T10:00:00Z", "s2"))
    team.run("run", now="2026-12-28T07:00")
    team.run("run", now="2026-12-28T08:00")
    latest, _ = automatic_backups(team.home / "backups")
    assert latest.taken_at.hour == 7
    latest.file.write_bytes(latest.file.read_bytes()[:-20])
    (team.claude / "projects/-work/old.jsonl").unlink()
    shutil.rmtree(team.home / "postgres")

    assert steps(team) == 1
    assert RESTORED in team.run("run", now="2026-12-28T08:15").out
    assert steps(team) == 2
    assert post.subjects == ["2026-12-14", "2026-12-21", RESTORED]
    assert f"{latest.file} could not be restored" in post.messages[-1].get_body(["plain"]).get_content()


def test_a_backup_made_by_hand_is_preferred_to_an_earlier_automatic_one(team, private):
    team.run("run", now="2026-12-21T08:00")
    team.run("meter", 25, now="2026-12-21T09:00")
    team.run("backup", now="2026-12-21T09:05")
    shutil.rmtree(team.home / "postgres")
    assert "25%" in team.run("meter", "list").out


@pytest.mark.slow
def test_a_cluster_whose_postgres_is_gone_is_kept_and_replaced_only_if_there_is_a_backup(team, post, private):
    team.run("run", now="2026-12-21T08:00")
    (team.claude / "projects/-work/old.jsonl").unlink()
    (team.home / "postgres/data/PG_VERSION").write_text("99\n")
    assert "`seatmeter run` comes back" in team.run("usage", status=1).err

    (team.home / "backups").rename(team.folder / "away")
    assert "postgresql-99" in team.run("run", now="2026-12-21T08:15", status=1).err
    (team.folder / "away").rename(team.home / "backups")
    assert "Postgres 99, which made the database, is gone" in team.run("run", now="2026-12-21T08:30").err
    assert steps(team) == 1
    assert (team.home / "postgres/kept-1/PG_VERSION").read_text() == "99\n"
    assert [subject[:20] for subject in post.subjects] == ["2026-12-14", "Seatmeter cannot run", RESTORED[:20]]


@pytest.mark.slow
def test_backups_on_another_disk_outlive_the_whole_home(team, post, private):
    disk, settings = team.folder / "disk", f'[backup]\nfolder = "{team.folder}/disk"'
    post.settings(settings)
    team.run("run", now="2026-12-21T08:00")
    (team.claude / "projects/-work/old.jsonl").unlink()
    shutil.rmtree(team.home / "postgres")
    disk.rename(team.folder / "unmounted")
    assert "Check that their disk is there" in team.run("usage", status=1).err

    (team.folder / "unmounted").rename(disk)
    shutil.rmtree(team.home)
    team.home.mkdir()
    (team.home / "machine-name").write_text("studio")
    team.write("new.jsonl", step("2026-12-21T08:05:00Z", "s2"))
    team.run("sync")
    post.settings(settings)
    assert "What the new database held is kept in" in team.run("run", now="2026-12-21T08:15").err
    assert (steps(team), post.subjects) == (2, ["2026-12-14", RESTORED])


def test_a_missing_disk_is_told_once_and_the_home_takes_the_backup(team, post, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    post.settings(f'[backup]\nfolder = "{team.folder}/disk/seatmeter"')
    for now in ("2026-12-21T08:00", "2026-12-21T08:15"):
        assert "Check that its disk is there" in team.run("run", now=now, status=3).err
    assert post.subjects == ["2026-12-14", "Seatmeter's backup failed"]
    assert "No backup was written" in team.run("status", now="2026-12-21T08:15", status=3).out
    assert len(automatic_backups(team.home / "backups")) == 1
    killed = team.folder / "disk/seatmeter/.seatmeter-x"
    killed.mkdir(parents=True)
    (killed / "auto-0002.dump").touch()
    team.run("run", now="2026-12-21T08:30")
    assert [backup.number for backup in automatic_backups(team.folder / "disk/seatmeter")] == [2]
    assert not killed.exists()
    team.run("status", now="2026-12-21T08:30")
