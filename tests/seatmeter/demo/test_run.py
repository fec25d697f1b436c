import shlex
from functools import partial
from pathlib import Path

from seatmeter.demo import run, write_team
from tests.chatserver import chat_server


def test_the_demo_takes_the_local_zone_and_keeps_away_from_the_teams_own_chat_and_database(team, monkeypatch):
    monkeypatch.setattr(run, "write_team", partial(write_team, weeks=1, scale=0.02))
    monkeypatch.setattr("seatmeter.job.weekly.issuing.print_pdf", lambda html: b"%PDF-")
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Europe/Berlin")
    team.env["SEATMETER_CHAT_URLS"] = "slack://T0000/B0000/s3cret"
    with chat_server() as chat:
        said = team.run("demo", now="2026-12-21T12:00").out
    assert (chat.posts, team.sql("select from step")) == ([], [])
    assert "Agents cost $" in said and Path(shlex.split(said.splitlines()[-1])[1]).is_file()
    assert 'timezone = "Europe/Berlin"' in (team.home / "demo" / "seatmeter.toml").read_text()
