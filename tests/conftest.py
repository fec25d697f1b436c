"""A real Postgres for each test process, and a team with a database of its own for each test."""

import os

import pytest

from seatmeter.db.cluster.private import private_cluster
from tests.team import Server, Team


def use_scratch_homes(monkeypatch, folder):
    """Nothing in the developer's environment may lead a test to their files, their chat or their proxy."""
    for name in [name for name in os.environ if name.startswith(("SEATMETER_", "XDG_", "SSH_AUTH_SOCK"))]:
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
    with private_cluster(tmp_path_factory.mktemp("server") / "postgres") as conninfo:
        yield Server(conninfo)


@pytest.fixture
def team(server, tmp_path):
    with Team(server, tmp_path) as team:
        yield team
