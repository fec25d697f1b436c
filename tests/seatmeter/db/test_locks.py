"""No wait is endless."""

import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from seatmeter.db import database
from seatmeter.db.cluster import file_locks
from seatmeter.db.database import Lock, connect, locked
from seatmeter.errors import Failure
from tests.lines import step

HOLDER = """
import sys
from seatmeter.db.database import Lock, connect, locked
with locked(connect(sys.argv[1]), Lock.MACHINE, "studio"):
    print(flush=True)
    input()
"""


@contextmanager
def suspended_sync(team):
    with subprocess.Popen([sys.executable, "-c", HOLDER, team.conninfo], stdin=-1, stdout=-1) as holder:
        try:
            holder.stdout.readline()
            os.kill(holder.pid, signal.SIGSTOP)
            yield holder
        finally:
            holder.kill()


def test_a_suspended_sync_fails_the_next_run_by_name_and_is_later_disconnected(team, monkeypatch):
    with suspended_sync(team) as holder:
        monkeypatch.setattr(database, "STALLED_SECONDS", 0.1)
        error = team.run("run", status=1).err
        assert f"seatmeter process {holder.pid} " in error and "which is syncing studio" in error
        assert "The last run failed: Gave up waiting" in team.run("status", "--alive", status=1).err

        monkeypatch.setattr(database, "ABANDONED_SECONDS", 0.1)
        team.write("s1.jsonl", step())
        result = team.run("sync")
        assert "Disconnected seatmeter process" in result.err and "in 1 file" in result.out


def test_a_lock_has_one_holder_at_a_time(team):
    inside = threading.Lock()

    def take_turns(_):
        with connect(team.conninfo) as db:
            for _ in range(10):
                with locked(db, Lock.RUN), locked(db, Lock.RUN):
                    assert inside.acquire(blocking=False)
                    db.execute("select pg_sleep(0.002)")
                    inside.release()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take_turns, range(4)))


def test_a_holder_that_keeps_working_is_waited_for_only_so_long(team, monkeypatch):
    monkeypatch.setattr(database, "LONGEST_WAIT_SECONDS", 0.1)
    with locked(team.db, Lock.DERIVE):
        assert "bringing the figures up to date" in team.run("usage", status=1).err


def test_a_file_lock_is_waited_for_only_so_long(tmp_path, monkeypatch):
    monkeypatch.setattr(file_locks, "LONGEST_WAIT_SECONDS", 0.05)
    gate = tmp_path / "gate.lock"
    with file_locks.exclusively(gate), pytest.raises(Failure, match="Gave up waiting"), file_locks.exclusively(gate):
        pass
