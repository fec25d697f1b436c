import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psycopg
import pytest

from seatmeter.db.cluster import postmaster
from seatmeter.db.cluster.datadir import major_version
from seatmeter.db.cluster.file_locks import lock_file, try_lock
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.cluster.programs import program
from seatmeter.errors import Failure

COMMAND = """
import sys, pathlib
from seatmeter.db.cluster.private import private_cluster
with private_cluster(pathlib.Path(sys.argv[1])) as conninfo:
    print(conninfo, flush=True)
    sys.stdin.read()
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster") / "postgres"
    with private_cluster(folder):
        pass
    return folder


@pytest.fixture
def folder(made):
    yield made
    assert not is_up(made)


def is_up(folder):
    with lock_file(folder / "alive.lock") as alive:
        return not try_lock(alive)


def ask(conninfo, query="select 1"):
    with psycopg.connect(conninfo) as connection:
        return connection.execute(query).fetchone()[0]


def server_pid(folder):
    return int((folder / "data/postmaster.pid").read_text().split()[0])


@contextmanager
def other_command(folder):
    arguments = [sys.executable, "-c", COMMAND, folder]
    root = Path(__file__).parents[3]
    with subprocess.Popen(arguments, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as command:
        yield command


def test_the_server_is_private_and_durable(folder):
    expected = {
        "listen_addresses": "",
        "server_encoding": "UTF8",
        "fsync": "on",
        "synchronous_commit": "on",
        "full_page_writes": "on",
    }
    with private_cluster(folder) as conninfo:
        assert {name: ask(conninfo, f"show {name}") for name in expected} == expected
        assert ask(conninfo, "select 'B' < 'a'")
        assert (folder / "data/postmaster.pid").stat().st_uid != 0
    assert (folder / "data").stat().st_mode & 0o077 == 0


def test_the_last_command_to_leave_stops_the_server(folder):
    with ExitStack() as second:
        with other_command(folder) as first:
            first.stdout.readline()
            conninfo = second.enter_context(private_cluster(folder))
        assert ask(conninfo) == 1


def test_commands_may_overlap_in_any_way_from_the_very_first(tmp_path):
    def command(_):
        with private_cluster(tmp_path / "postgres") as conninfo:
            return ask(conninfo)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(command, range(16))) == [1] * 16
    assert not is_up(tmp_path / "postgres")


def test_the_caller_gets_its_turn_whether_it_starts_the_server_or_joins_it(folder):
    turns = []
    with private_cluster(folder, lambda: turns.append(1)), private_cluster(folder, lambda: turns.append(2)):
        assert turns == [1, 2]


def test_a_forked_worker_neither_stops_the_server_nor_keeps_it_up(folder):
    fork = multiprocessing.get_context("fork")
    with ExitStack() as stack:
        conninfo = stack.enter_context(private_cluster(folder))
        leaving = fork.Process(target=stack.close)
        staying = fork.Process(target=signal.pause, daemon=True)
        leaving.start()
        staying.start()
        leaving.join()
        assert (leaving.exitcode, ask(conninfo)) == (0, 1)
    assert not is_up(folder)
    staying.kill()
    staying.join()


def test_the_next_command_stops_the_server_of_a_killed_one(folder):
    with other_command(folder) as command:
        command.stdout.readline()
        command.kill()
    with private_cluster(folder) as conninfo:
        assert ask(conninfo) == 1


def test_a_killed_server_with_a_busy_backend_left_over_loses_nothing(folder):
    with other_command(folder) as command:
        connection = psycopg.connect(command.stdout.readline().decode(), autocommit=True)
        connection.execute("create table kept as select 7 as figure")
        backend = connection.info.backend_pid
        connection.pgconn.send_query(b"do $$ begin loop end loop; end $$")
        with private_cluster(folder) as conninfo:
            while ask(conninfo, f"select state from pg_stat_activity where pid = {backend}") != "active":
                time.sleep(0.01)
        os.kill(server_pid(folder), signal.SIGKILL)
        command.kill()
        connection.close()
    with private_cluster(folder) as conninfo:
        assert ask(conninfo, "select figure from kept") == 7


def test_a_command_whose_server_was_killed_still_ends_and_another_may_start_meanwhile(folder):
    with private_cluster(folder):
        os.kill(server_pid(folder), signal.SIGKILL)
        with private_cluster(folder) as conninfo:
            assert ask(conninfo) == 1


def test_a_stale_pid_file_is_ignored_though_its_id_is_in_use_again(folder):
    with private_cluster(folder):
        lines = (folder / "data/postmaster.pid").read_text().split("\n")
    (folder / "data/postmaster.pid").write_text("\n".join([str(os.getpid()), *lines[1:]]))
    with private_cluster(folder) as conninfo:
        assert ask(conninfo) == 1


def test_a_first_run_killed_while_it_makes_the_database_is_redone(tmp_path):
    folder = tmp_path / "postgres"
    with other_command(folder) as command:
        while not (folder / "data.new/PG_VERSION").exists() and command.poll() is None:
            time.sleep(0.005)
        command.kill()
    with private_cluster(folder) as conninfo:
        assert ask(conninfo) == 1
    assert not (folder / "data.new").exists()


def test_a_copy_opens_in_a_long_odd_home_under_a_closed_folder(folder, tmp_path):
    closed = tmp_path / "closed"
    closed.mkdir(0o700)
    copy = closed / ("it's, a 家 " * 12) / "postgres"
    shutil.copytree(folder, copy)
    with private_cluster(copy) as conninfo:
        psql = program("psql", major_version(copy / "data"))
        assert subprocess.check_output([psql, "-XAtc", "select 1", conninfo]) == b"1\n"
    assert closed.stat().st_mode & 0o777 == 0o700
    assert not os.path.lexists(psycopg.conninfo.conninfo_to_dict(conninfo)["host"])


def test_the_log_holds_no_statement_and_does_not_grow_for_ever(folder):
    log = folder / "server.log"
    log.write_text("old\n" * 300_000)
    with private_cluster(folder) as conninfo, pytest.raises(psycopg.DataError):
        ask(conninfo, "select 'MARKER'::int")
    assert "MARKER" not in log.read_text()
    assert log.stat().st_size < 10_000


@pytest.mark.parametrize(("version", "remedy"), [("99\n", "postgresql-99"), ("", "PG_VERSION")])
def test_a_cluster_that_cannot_be_opened_says_what_it_needs(tmp_path, version, remedy):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/PG_VERSION").write_text(version)
    with pytest.raises(Failure, match=remedy), private_cluster(tmp_path):
        pass


def test_a_server_that_does_not_start_is_quoted(folder, tmp_path):
    (tmp_path / "data").mkdir(0o700)
    shutil.copy(folder / "data/PG_VERSION", tmp_path / "data")
    with pytest.raises(Failure, match=r"postgresql\.conf"), private_cluster(tmp_path):
        pass


def test_a_home_that_is_a_file_is_named(tmp_path):
    (tmp_path / "home").touch()
    with pytest.raises(Failure, match="SEATMETER_HOME"), private_cluster(tmp_path / "home/postgres"):
        pass


def test_programs_are_found_on_the_path_by_their_version(tmp_path, monkeypatch):
    for major in (14, 98):
        stand_in = tmp_path / str(major) / "pg_example"
        stand_in.parent.mkdir()
        stand_in.write_text(f"#!/bin/sh\necho 'pg_example (PostgreSQL) {major}.1'\n")
        stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/14:{tmp_path}/98")
    assert program("pg_example") == program("pg_example", 98) == stand_in


def test_a_server_that_never_finishes_starting_is_not_waited_for_without_end(folder, monkeypatch):
    read = postmaster._pid_file
    monkeypatch.setattr(
        postmaster, "_pid_file", lambda data: [line.replace("ready", "starting") for line in read(data)]
    )
    monkeypatch.setattr(postmaster, "LONGEST_START_SECONDS", 0.5)
    with pytest.raises(Failure, match="has not finished starting"), private_cluster(folder):
        pass
