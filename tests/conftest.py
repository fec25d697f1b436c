"""A real Postgres for each test process, and a team with a database of its own for each test."""

import copy
import gc
import os
import re
import shutil
import tempfile
import uuid
from pathlib import Path

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.db.cluster.private import private_cluster
from tests.scratch import PERSONAL
from tests.team import Server, Team

MEMORY = "/dev/shm"

# As in `seatmeter.__main__`, which a command that runs inside a test does not pass through.
gc.set_threshold(50_000)
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a fixture go to one worker, so that it is made once. The demo takes longest, and starts."""
    items.sort(key=lambda item: "demo" not in item.fixturenames)
    for item in items:
        item.add_marker(pytest.mark.xdist_group("demo" if "demo" in item.fixturenames else item.path.stem))


def use_scratch_homes(monkeypatch, folder):
    """Nothing in the developer's environment may lead a test to their files, their chat or their proxy."""
    for name in [name for name in os.environ if name.startswith(PERSONAL)]:
        monkeypatch.delenv(name)
    (folder / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder / "user"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(folder / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(folder / "codex"))
    monkeypatch.setenv("SEATMETER_HOME", str(folder / "home"))
    monkeypatch.setenv("TZ", "UTC")
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture(scope="session", autouse=True)
def scratch_home_for_shared_fixtures(tmp_path_factory):
    """A fixture that a whole module shares is made before any test's own `scratch_home`."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        use_scratch_homes(monkeypatch, tmp_path_factory.mktemp("session"))
        yield


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    use_scratch_homes(monkeypatch, tmp_path)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """It lives in memory where there is room, since each test's database is some 700 files to copy and remove."""
    has_room = os.access(MEMORY, os.W_OK) and shutil.disk_usage(MEMORY).free > 4 << 30
    with (
        tempfile.TemporaryDirectory(dir=MEMORY if has_room else tmp_path_factory.getbasetemp()) as folder,
        private_cluster(Path(folder, "postgres")) as conninfo,
    ):
        yield Server(conninfo)


@pytest.fixture
def team(server, tmp_path):
    with Team(server, tmp_path) as team:
        yield team


MANUAL = Path(__file__).parents[1] / "docs" / "machines.md"


@pytest.fixture
def laptops(team):
    """Makes other homes that see the hub's database, each through a login of the kind that the manual describes."""
    team.run("sync")
    recipe = re.search(r"```sql\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]

    def make(name):
        roles = {"seatmeter_push": f"push_{uuid.uuid4().hex}", "anna": f"anna_{uuid.uuid4().hex}"}
        team.db.execute(re.sub("|".join(roles), lambda role: roles[role[0]], recipe))
        laptop = copy.copy(team)
        laptop.home, laptop.claude = team.folder / f"{name}-home", team.folder / f"{name}-claude"
        laptop.home.mkdir()
        (laptop.claude / "projects").mkdir(parents=True)
        laptop.login = roles["anna"]
        laptop.conninfo = make_conninfo(team.conninfo, user=laptop.login)
        laptop.env = team.env | {
            "SEATMETER_HOME": str(laptop.home),
            "CLAUDE_CONFIG_DIR": str(laptop.claude),
            "CODEX_HOME": str(team.folder / f"{name}-codex"),
            "SEATMETER_DATABASE_URL": laptop.conninfo,
        }
        laptop.settings(f"[machines.{name}]")
        return laptop

    return make


@pytest.fixture
def laptop(laptops):
    return laptops("laptop")
