import copy
import os
import re
import socket
import subprocess
import threading
import uuid
from pathlib import Path
from unittest import mock

import pytest
from psycopg.conninfo import make_conninfo

from seatmeter.errors import Failure
from seatmeter.job.joining import invitation_url
from tests.lines import step

# It keeps the table in a file beside itself.
CRONTAB = '#!/bin/sh\nif [ "$1" = -l ]; then cat "$0.txt"; else cp "$1" "$0.txt"; fi\n'
OWN_LINES = 'MAILTO=\nPATH = /bin\n# Backups\n0  0 * * *\tdate +\\%F # "nightly"\nLAST=1\n'


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    program = tmp_path / "crontab"
    program.write_text(CRONTAB)
    program.chmod(0o755)
    monkeypatch.setattr("crontab.CRON_COMMAND", str(program))
    (table := tmp_path / "crontab.txt").write_text(OWN_LINES)
    return table


@pytest.fixture
def name():
    """Roles belong to the server, which the tests share."""
    return f"Zoë-{uuid.uuid4().hex[:8]}"


def invite(team, *arguments):
    return re.search(r"seatmeter join '(.*)'", team.run("invite", *arguments).out)[1]


def new_laptop(team, folder):
    laptop = copy.copy(team)
    laptop.home, laptop.claude = team.folder / folder / "home", team.folder / folder / "claude"
    laptop.env = team.env | {
        "SEATMETER_HOME": str(laptop.home),
        "CLAUDE_CONFIG_DIR": str(laptop.claude),
        "SEATMETER_DATABASE_URL": "",
    }
    laptop.write("s.jsonl", step(0, folder))
    return laptop


def steps(team):
    return {row["machine"]: row["steps"] for row in team.json("usage", "--by", "machine")["rows"]}


def test_a_laptop_joins_and_its_line_in_the_crontab_keeps_it_pushing(team, name, table):
    url, laptop = invite(team, name), new_laptop(team, "100% Zoë's")
    laptop.env["OPENRIG_HOME"] = str(team.folder / "rig")
    team.run("sync")
    said = laptop.run("join", url).out + laptop.run("join", url).out
    assert (laptop.home / "database-url").stat().st_mode & 0o777 == 0o600
    assert re.search(r":(\w{40})@", url)[1] not in said + table.read_text()

    [line] = table.read_text().removeprefix(OWN_LINES).splitlines()
    assert f" OPENRIG_HOME={team.folder}/rig " in line
    laptop.write("s.jsonl", step(1, "later"))
    bare = {"HOME": team.env["HOME"], "PYTHONPATH": str(Path(__file__).parents[3])}
    subprocess.run(line.removeprefix("*/30 * * * * ").replace("\\%", "%"), shell=True, env=bare, check=True)
    assert steps(team) == {name: 2}
    assert team.sql("select from machine where retired") == []
    assert "Run this on the hub" in laptop.run("invite", "bob", status=1).err

    other = new_laptop(team, "other")
    assert "--replace" in other.run("join", url, status=2).err and not (other.home / "database-url").exists()
    laptop.claude.rename(team.folder / "on the old disk")
    with mock.patch("crontab.CRON_COMMAND", os.fspath(team.folder / "absent")):
        assert "has joined, but has no schedule" in other.run("join", url, "--replace", status=3).err
    assert other.run("sync").out == f"{name}: nothing new\n"


def test_any_number_of_runners_join_under_a_temporary_name(team, name, table):
    url = invite(team, name, "--temporary")
    for runner in ("one", "two"):
        new_laptop(team, runner).run("join", url, "--no-schedule")
    assert steps(team) == {name: 2} and table.read_text() == OWN_LINES
    query = "select temporary, rolconnlimit from machine join pg_roles on rolname = login"
    assert team.sql(query) == [(True, -1)]


def test_invite_says_what_is_wrong_and_leaves_no_login_behind(team, name):
    def refusal(*arguments, status=2):
        return team.run("invite", *arguments, status=status).err

    assert "the hub reads a machine of that name" in refusal("studio")
    assert "by a role on this Postgres server" in refusal(team.db.info.user)
    assert "has not been invited" in refusal(team.db.info.user, "--new-password")
    assert "keeps the name" in refusal("public")
    assert "cannot name a machine" in refusal("anna's")
    assert "--host:" in refusal(name, "--host", "postgresql://db/x")
    assert "nothing is listening" in refusal(name, "--host", "127.0.0.1:1", status=1)
    first = invite(team, name)
    assert "--new-password" in refusal(name)
    assert invite(team, name, "--new-password") != first

    hub = f"hub_{uuid.uuid4().hex}"
    team.db.execute(f"create role {hub} login in role {team.db.info.user}")
    team.env["SEATMETER_DATABASE_URL"] = make_conninfo(team.conninfo, user=hub)
    assert f'alter role "{hub}" createrole;' in refusal("bob", status=1)
    team.env["SEATMETER_DATABASE_URL"] = ""
    assert "cannot reach this hub's private database" in refusal("bob")


@pytest.mark.parametrize(
    ("hubs_mode", "second_try"), [("prefer", []), ("disable", ["sslmode=disable"]), ("require", ["sslmode=require"])]
)
def test_an_invitation_goes_without_tls_only_if_the_hub_was_told_to(monkeypatch, hubs_mode, second_try):
    connect, db = mock.Mock(side_effect=Failure("No.")), mock.Mock()
    monkeypatch.setattr(invitation_url, "connect", connect)
    db.info.configure_mock(host="db.invalid", port=5432, dbname="team", get_parameters=lambda: {"sslmode": hubs_mode})
    with pytest.raises(Failure):
        invitation_url.working_url(db, "anna", "secret", None)
    tried = [call.args[0].partition("?")[2] for call in connect.call_args_list]
    assert tried == ["sslmode=require&channel_binding=require", *second_try]


def test_join_refuses_a_hub_a_hubs_login_and_a_server_with_no_tls(team, table):
    team.run("sync")
    laptop = new_laptop(team, "laptop")
    assert "This machine is a hub" in team.run("join", team.conninfo, status=2).err
    assert "would act as a hub" in laptop.run("join", team.conninfo, status=2).err
    assert "Paste the whole line" in laptop.run("join", "hub.example.com", status=2).err
    with socket.create_server(("127.0.0.1", 0)) as server:

        def decline_tls():
            with server.accept()[0] as link:
                link.recv(8)
                link.send(b"N")

        threading.Thread(target=decline_tls, daemon=True).start()
        # This short form is loopback too, but Seatmeter takes it for another machine.
        url = f"postgresql://anna:secret@127.1:{server.getsockname()[1]}/team?gssencmode=disable"
        assert "it has no TLS" in laptop.run("join", url, status=1).err
    assert not (laptop.home / "database-url").exists() and table.read_text() == OWN_LINES
