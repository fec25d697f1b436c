"""A real Postgres for each test process, and a team with a database of its own for each test."""

import pytest

from seatmeter.db.cluster.private import private_cluster
from tests.team import Server, Team


@pytest.fixture(autouse=True)
def scratch_home(tmp_path, monkeypatch):
    (tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "claude"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    monkeypatch.setenv("SEATMETER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("TZ", "UTC")
    for name in (
        "SEATMETER_DATABASE_URL",
        "SEATMETER_SMTP_PASSWORD",
        "SEATMETER_CHAT_URLS",
        "SSH_AUTH_SOCK",
        "XDG_DATA_HOME",
        "XDG_CONFIG_HOME",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with private_cluster(tmp_path_factory.mktemp("server") / "postgres") as conninfo:
        yield Server(conninfo)


@pytest.fixture
def team(server, tmp_path):
    with Team(server, tmp_path) as team:
        yield team
