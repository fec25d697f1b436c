import copy
import re
import shutil
import uuid
from datetime import timedelta
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db.database import connect
from tests.lines import MONDAY, prompt, step

MANUAL = Path(__file__).parents[2] / "docs" / "machines.md"


@pytest.fixture
def laptop(team):
    """The hub's database, seen from another home through the role that the manual describes."""
    team.run("sync")
    names = {"seatmeter_push": f"push_{uuid.uuid4().hex}", "anna": f"anna_{uuid.uuid4().hex}"}
    recipe = re.search(r"```sql\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]
    team.db.execute(re.sub("|".join(names), lambda name: names[name[0]], recipe))
    laptop = copy.copy(team)
    laptop.home, laptop.claude = team.folder / "laptop-home", team.folder / "laptop-claude"
    laptop.home.mkdir()
    (laptop.claude / "projects").mkdir(parents=True)
    laptop.conninfo = make_conninfo(team.conninfo, user=names["anna"])
    laptop.env = team.env | {
        "SEATMETER_HOME": str(laptop.home),
        "CLAUDE_CONFIG_DIR": str(laptop.claude),
        "SEATMETER_DATABASE_URL": laptop.conninfo,
    }
    laptop.settings("[machines.laptop]")
    return laptop


def machines(team):
    return {row[0]: row[1:] for row in team.sql("select machine, account, pushes, retired from machine")}


def steps(team):
    return {row["machine"]: row["steps"] for row in team.json("usage", "--by", "machine")["rows"]}


def test_a_laptop_pushes_and_only_the_hub_derives(team, laptop):
    path = laptop.write("s1.jsonl", prompt(), step(1), b"{damaged\n")
    assert "skipped 1 damaged line" in laptop.run("sync").out
    assert team.sql("select count(*) from step") == [(0,)]
    laptop.write("s1.jsonl", step(2))
    laptop.run("sync")
    path.write_bytes(path.read_bytes().replace(b"{damaged\n", b""))
    laptop.run("sync")
    team.run("sync")
    assert steps(team) == {"laptop": 2}
    assert machines(team)["laptop"] == (None, True, False)


def test_the_push_role_can_neither_delete_nor_change_evidence(team, laptop):
    tables = [row[0] for row in team.sql("select tablename from pg_tables where schemaname = 'seatmeter'")]
    commands = [f"{verb} {table}" for table in tables for verb in ("delete from", "truncate", "drop table")]
    for table in ("sighting", "event", "context_fact", "agent_report", "meter_sighting", "pending", "step"):
        commands.append(f"update {table} set context_key = 0")
    commands += ["update machine set retired = true", "update setting set value = ''"]
    with connect(laptop.conninfo) as db:
        for command in commands:
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                db.execute(command)


def test_an_idle_laptop_still_reports(team, laptop):
    tuesday = MONDAY + timedelta(days=1)
    for now in (MONDAY, tuesday):
        laptop.run("sync", now=now.isoformat())
    team.run("sync")
    assert team.sql("select synced_at from machine where machine = 'laptop'") == [(tuesday,)]


def test_grants_come_back_when_an_upgrade_remakes_a_table_or_a_view(team, laptop):
    team.db.execute(
        """create table remade (like event); drop table event cascade; alter table remade rename to event;
        drop view damaged_file cascade; update setting set value = 'older' where name = 'definitions'"""
    )
    team.run("sync")
    laptop.write("s1.jsonl", prompt(), step(1))
    laptop.run("sync")
    assert steps(team) == {"laptop": 1}


def test_a_laptop_can_push_after_a_restore_but_cannot_restore(team, laptop):
    team.run("backup", team.folder / "team.dump")
    assert "Run this on the hub" in laptop.run("restore", team.folder / "team.dump", "--replace", status=1).err
    team.run("restore", team.folder / "team.dump", "--replace")
    laptop.write("s1.jsonl", step())
    laptop.run("sync")
    assert steps(team) == {"laptop": 1}


@pytest.mark.parametrize(
    ("format", "remedy"), [("9999", "Upgrade Seatmeter on this machine"), ("0001", "Upgrade the hub")]
)
def test_a_laptop_of_the_wrong_version_is_told_so(team, laptop, format, remedy):
    team.db.execute("update alembic_version set version_num = %s", [format])
    laptop.write("s1.jsonl", step())
    assert remedy in laptop.run("sync", status=1).err
    assert team.sql("select count(*) from sighting") == [(0,)]


def test_the_hub_names_a_laptop_without_reading_it_and_still_reads_itself(team, laptop):
    team.write("s1.jsonl", step())
    team.settings('[machines.laptop]\npush = true\naccount = "anna"')
    team.run("sync")
    assert steps(team) == {"studio": 1}
    assert team.sql("select synced_at from machine where machine = 'laptop'") == [(None,)]
    assert machines(team) == {"studio": (None, False, False), "laptop": ("anna", True, False)}

    team.settings('[machines.laptop]\npush = true\naccount = "anna"\nretired = true')
    team.run("sync")
    laptop.run("sync")
    assert machines(team)["laptop"] == ("anna", True, True)


def test_a_hub_with_no_transcripts_can_serve_laptops_alone(team):
    shutil.rmtree(team.claude)
    team.settings("[machines.laptop]\npush = true")
    team.run("sync")
    assert list(machines(team)) == ["laptop"]


def test_a_laptop_cannot_take_the_name_of_a_machine_that_the_hub_reads(team, laptop):
    laptop.settings("[machines.studio]")
    assert "studio: the hub reads a machine of this name" in laptop.run("sync", status=2).err
    team.settings(machines={"desk": team.claude})
    team.run("sync")
    laptop.run("sync")
    team.run("sync")
    assert machines(team)["studio"] == (None, True, False)


def test_the_hubs_settings_are_refused_on_a_laptop(laptop):
    laptop.settings("[machines.laptop]\npush = true")
    assert "machines.laptop.push" in laptop.run("sync", status=2).err
