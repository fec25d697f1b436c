"""format-0004.sql.gz is a pg_dump of the first released format, with a user's view on ours. Never remake it."""

import csv
import gzip
from pathlib import Path

import pytest

from seatmeter.db.client import run_client
from seatmeter.db.migrate import migrate
from tests.lines import step
from tests.team import Team


@pytest.fixture
def empty(server, tmp_path):
    with Team(server, tmp_path, template="template0") as team:
        yield team


def test_the_first_released_format_opens_whole_and_a_users_view_on_ours_survives(empty):
    dump = empty.folder / "dump.sql"
    dump.write_bytes(gzip.decompress(Path(__file__).with_name("format-0004.sql.gz").read_bytes()))
    assert run_client("psql", empty.conninfo, ["-q", "-v", "ON_ERROR_STOP=1", "-f", str(dump)]).returncode == 0
    # As after any upgrade, every view and function is defined anew and every step derived again.
    empty.db.execute("delete from setting where name in ('definitions', 'kinds')")
    rows = empty.json("usage", "--by", "seat,trigger,rebuild_cause")["rows"]
    assert [(*list(row.values())[:4], row["cost_usd"]) for row in rows] == [
        ("lead", "human", "expired", 1, 1.0025),
        ("lead", "human", "none", 1, 1.0025),
    ]
    assert empty.sql("select seat, steps from public.my_weeks") == [("lead", 2)]
    assert "starts fresh" in empty.run("change", "list").out and "25%" in empty.run("meter", "list").out


def test_first_use_migrates_from_nothing_or_from_an_earlier_revision_into_a_schema_of_its_own(empty):
    migrate(empty.db, "0001")
    empty.db.execute("insert into machine (machine, retired) values ('old', true)")
    empty.write("s1.jsonl", step())
    empty.run("sync")
    assert empty.json("usage")["total"]["steps"] == 1
    assert empty.sql("select machine from machine order by 1") == [("old",), ("studio",)]
    assert empty.sql("select from pg_class where relnamespace = 'public'::regnamespace") == []


def test_a_database_from_a_newer_seatmeter_is_refused_untouched(team):
    team.db.execute("update alembic_version set version_num = '9999'")
    assert "Upgrade Seatmeter" in team.run("sync", status=1).err
    assert team.sql("select from machine") == []


def test_a_backup_of_the_first_released_format_restores_whole(empty):
    """backup-0004.csv is what that release printed for the data in backup-0004.dump."""
    empty.run("restore", Path(__file__).with_name("backup-0004.dump"))
    with Path(__file__).with_name("backup-0004.csv").open() as file:
        released = list(csv.DictReader(file))
    rows = csv.DictReader(empty.run("usage", "--by", "week,seat,machine", "--format", "csv").out.splitlines())
    for row, expected in zip(rows, released, strict=True):
        assert float(row["cost_usd"]) == pytest.approx(float(expected.pop("cost_usd")))
        assert expected.items() <= row.items()
    assert "starts fresh" in empty.run("change", "list").out and "typed" in empty.run("meter", "list").out
    assert empty.sql("select key, state from outbox join delivery on outbox_id = id") == [("2026-12-14", "sent")]
