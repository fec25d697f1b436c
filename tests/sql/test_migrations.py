"""Each format-N.sql.gz is a pg_dump of a released format, with a user's views on ours. Never remake one.

Each backup-N.dump is what `seatmeter backup` wrote in that release. The CSV files hold what those releases printed for
their data.
"""

import csv
import gzip
from pathlib import Path

import pytest

from seatmeter.db.psql import run_program
from seatmeter.db.upgrade.migrate import migrate
from tests.lines import step
from tests.team import Team


@pytest.fixture
def empty(server, tmp_path):
    with Team(server, tmp_path, template="template0") as team:
        yield team


def load_frozen(team, format):
    dump = team.folder / "dump.sql"
    dump.write_bytes(gzip.decompress(Path(__file__).with_name(f"format-{format}.sql.gz").read_bytes()))
    assert run_program("psql", team.conninfo, ["-q", "-v", "ON_ERROR_STOP=1", "-f", str(dump)]).returncode == 0
    # As after any upgrade, every view and function is defined anew and every step derived again.
    team.db.execute("delete from setting where name in ('definitions', 'kinds')")


def assert_usage_is_as_released(team, by, name):
    with Path(__file__).with_name(name).open() as file:
        released = list(csv.DictReader(file))
    rows = csv.DictReader(team.run("usage", "--by", by, "--format", "csv").out.splitlines())
    for row, expected in zip(rows, released, strict=True):
        assert float(row["cost_usd"]) == pytest.approx(float(expected.pop("cost_usd")))
        assert expected.items() <= row.items()
    assert "starts fresh" in team.run("change", "list").out and "typed" in team.run("meter", "list").out


@pytest.mark.parametrize("format", ["0011", "0021"])
def test_a_format_opens_whole_and_a_users_views_on_ours_survive(empty, format):
    load_frozen(empty, format)
    views = "select sum(cost_usd)::real as usd, (select sum(steps) from public.my_weeks) from public.my_contents"
    [before] = empty.sql(views)
    assert_usage_is_as_released(empty, "week,seat,runtime,branch", f"format-{format}.csv")
    assert empty.sql(views) == [before] and all(before)


def test_a_users_view_on_a_removed_function_stops_the_upgrade_until_it_is_dropped(empty):
    load_frozen(empty, "0011")
    empty.db.execute("create view mine as select seat, fresh_usd from what_if('-infinity', 'infinity')")
    assert "something of your own uses what_if, which this version no longer has" in empty.run("usage", status=1).err
    assert empty.sql("select from mine")
    empty.run("psql", "--as-is", "-c", "drop view mine")
    assert_usage_is_as_released(empty, "week,seat,runtime,branch", "format-0011.csv")


def test_the_first_released_format_opens_whole_and_a_users_view_on_ours_survives(empty):
    load_frozen(empty, "0004")
    rows = empty.json("usage", "--by", "seat,trigger,rebuild_cause")["rows"]
    assert [(*list(row.values())[:4], row["cost_usd"]) for row in rows] == [
        ("lead", "human", "expired", 1, 1.0025),
        ("lead", "human", "none", 1, 1.0025),
    ]
    assert empty.sql("select seat, steps from public.my_weeks") == [("lead", 2)]
    assert "starts fresh" in empty.run("change", "list").out and "25%" in empty.run("meter", "list").out


def test_first_use_migrates_from_nothing_or_from_an_earlier_revision_into_a_schema_of_its_own(empty):
    migrate(empty.db, "0004")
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


@pytest.mark.parametrize(
    ("format", "by", "printed"),
    [("0004", "week,seat,machine", "backup-0004.csv"), ("0011", "week,seat,runtime,branch", "format-0011.csv")],
    ids=["0004", "0011"],
)
def test_a_backup_of_a_released_format_restores_whole(empty, format, by, printed):
    empty.run("restore", Path(__file__).with_name(f"backup-{format}.dump"))
    assert_usage_is_as_released(empty, by, printed)
    assert empty.sql("select key, state from outbox join delivery on outbox_id = id") == [("2026-12-14", "sent")]
