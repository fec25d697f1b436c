import pytest

from tests.webserver import QuietHandler, web_server


class MonitorHandler(QuietHandler):
    def do_GET(self):
        self.server.calls.append((self.path, self.headers["Authorization"]))
        self.answer(404 if "gone" in self.path else 200, b"OK (not found)" if "mistyped" in self.path else b"OK")


@pytest.fixture
def monitor():
    with web_server(MonitorHandler) as server:
        server.calls, server.address = [], f"127.0.0.1:{server.server_port}"
        yield server


def test_the_heartbeat_follows_a_good_run_and_no_other(team, monitor):
    url = f'heartbeat_url = "http://me:pw@{monitor.address}/ping?k=1"'
    team.settings(url)
    assert not team.run("run").err
    team.settings(url, machines={"off": team.folder / "missing"})
    team.run("run", status=3)
    assert monitor.calls == [("/ping?k=1", "Basic bWU6cHc=")]


@pytest.mark.parametrize(
    "url", ["http://{}/gone/s3cret", "http://{}/mistyped/s3cret", "https://{}/s3cret", "http://{}/a s3cret", "s3cret"]
)
def test_a_failed_heartbeat_is_told_without_its_url_and_fails_no_run(team, monitor, url):
    team.settings(f'heartbeat_url = "{url.format(monitor.address)}"')
    result = team.run("run")
    assert result.err.startswith("heartbeat_url: ")
    assert "s3cret" not in result.out + result.err + team.run("status", "--format", "json").out
