"""Real processes on a private cluster: whatever stops a sync, the next one ends as a clean load would."""

import json
import os
import random
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest

from seatmeter.demo import write_team
from tests.rounds import rounds
from tests.team import COMMAND

pytestmark = pytest.mark.skipif(not Path("/proc/self/environ").exists(), reason="finds processes through /proc")

BY = "seat,week,trigger,kind,agent_type,rebuild_cause"


class Hub:
    def __init__(self, home, claude):
        self.home = home
        self.env = os.environ | {"HOME": str(claude), "SEATMETER_HOME": str(home), "CLAUDE_CONFIG_DIR": str(claude)}

    def start(self, *arguments):
        return subprocess.Popen([*COMMAND, *arguments], env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def run(self, *arguments):
        process = self.start(*arguments)
        out, err = process.communicate()
        assert process.returncode == 0, err
        return out

    def figures(self):
        self.run("sync")
        rows = json.loads(self.run("usage", "--by", BY, "--format", "json"))["rows"]
        return sorted(
            [round(value, 4) if isinstance(value, float) else value for value in row.values()] for row in rows
        )

    def own_processes(self):
        found = []
        for environ in Path("/proc").glob("[0-9]*/environ"):
            with suppress(OSError):
                if f"SEATMETER_HOME={self.home}\0".encode() in environ.read_bytes():
                    found.append(environ.parent.name)
        return found

    def kill_postgres(self):
        with suppress(OSError, IndexError):
            os.killpg(int((self.home / "postgres" / "data" / "postmaster.pid").read_text().split()[0]), signal.SIGKILL)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    """Transcripts large enough for workers and parallel deriving, their figures, and how long they load for."""
    folder = tmp_path_factory.mktemp("faults")
    truth = write_team(folder / "claude" / "projects", end=datetime(2026, 12, 23, tzinfo=UTC), weeks=3, padding=1500)
    hub, start = Hub(folder / "home", folder / "claude"), time.monotonic()
    hub.run("sync")
    seconds, figures = time.monotonic() - start, hub.figures()
    assert sum(row[6] for row in figures) == truth.total.steps
    return folder / "claude", figures, seconds


@pytest.mark.parametrize("victim", ["sync", "postgres"])
@pytest.mark.slow
def test_after_kill_9_at_random_points_the_next_sync_equals_a_clean_load(clean, tmp_path, victim):
    claude, figures, seconds = clean
    hub = Hub(tmp_path / "home", claude)
    for _ in range(rounds(4)):
        process = hub.start("sync")
        with suppress(subprocess.TimeoutExpired):
            process.wait(random.uniform(0.1, 0.6) * seconds)
        process.kill() if victim == "sync" else hub.kill_postgres()
        # Workers hold the pipes too, so this returns only once they are gone.
        assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert hub.figures() == figures
    assert hub.own_processes() == [] and not (hub.home / "postgres" / "data" / "postmaster.pid").exists()


@pytest.mark.slow
def test_two_first_syncs_at_once_equal_a_clean_load(clean, tmp_path):
    claude, figures, _ = clean
    hub = Hub(tmp_path / "home", claude)
    both = [hub.start("sync") for _ in range(2)]
    assert [(process.communicate()[1], process.returncode) for process in both] == [(b"", 0)] * 2
    assert hub.figures() == figures


@pytest.mark.slow
def test_a_full_disk_gets_a_message_and_the_next_sync_equals_a_clean_load(clean, tmp_path):
    claude, figures, _ = clean
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=120m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("this user cannot mount a small disk")
    try:
        hub = Hub(disk / "home", claude)
        hub.run("seats")
        for spare in (1 << 20, 6 << 20):
            (disk / "filler").write_bytes(b"")
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - spare))
            process = hub.start("sync")
            said = process.communicate()[1].decode()
            assert process.returncode == 1 and "disk is full" in said and "Traceback" not in said, said
        (disk / "filler").unlink()
        assert hub.figures() == figures
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)
