"""No part of an address's credentials is shown, sent or looked up as a host."""

import socket
import subprocess
import uuid
from base64 import b64encode

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from seatmeter.db.psql import run_program
from seatmeter.delivery.heartbeat import call_heartbeat
from seatmeter.errors import Failure
from seatmeter.etl.prices.fetch import fetch_price_list
from tests.lines import step
from tests.mailing import Post
from tests.mailserver import mail_server
from tests.webserver import QuietHandler, web_server

PASSWORDS = [f"zqx{sign}wvk" for sign in ("@", "/", "?", "#", "%", "%ff", ":", " ", "@jjj/", "@jjj?", "&", "'")]
AMBIGUOUS = ["zqx@wvk", "zqx/wvk", "1/wvk", "zqx@jjj/wvk", "zqx@jjj:1/wvk?application_name=wvk"]


@pytest.fixture(autouse=True)
def only_loopback_is_looked_up(monkeypatch):
    hosts, look_up = set(), socket.getaddrinfo

    def note(host, *arguments, **options):
        hosts.add(host)
        if host not in ("127.0.0.1", "localhost"):
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", note)
    yield
    assert hosts <= {"127.0.0.1", "localhost"}


def pieces_in(text):
    return [piece for piece in ("hubert", "zqx", "jjj", "wvk") if piece in str(text)]


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://hubert:{}@127.0.0.1:1/db",
        "postgresql://hubert:{}/db",
        "postgresql://127.0.0.1:1?user=hubert&password={}",
        "postgresql://127.0.0.1:1/db?user=hubert&password={}",
        "postgres:/hubert:{}@127.0.0.1:1/db",
        "host=127.0.0.1 port=1 user=hubert password={}",
        "host=hubert:{}@127.0.0.1 port=1",
        "host=127.0.0.1 port=1 dbname=postgresql://hubert:{}@127.0.0.1/db",
        "host=127.0.0.1 port=1 connect_timeout={}",
    ],
)
def test_no_piece_of_a_database_password_is_printed(team, form):
    for password in PASSWORDS:
        # This one is a well-formed URL, whose host is what follows the @.
        if form.endswith("{}/db") and "@" in password:
            continue
        team.env["SEATMETER_DATABASE_URL"] = form.format(password)
        result = team.run("sync", status=None)
        assert result.status in (1, 2) and not pieces_in(result), password


def test_an_ambiguous_url_is_refused_with_the_remedy_and_the_mail_holds_none_of_it(team, tmp_path):
    with mail_server(tmp_path, tls=None) as mailbox:
        post = Post(team, mailbox)
        post.settings()
        for password in AMBIGUOUS:
            team.env["SEATMETER_DATABASE_URL"] = f"postgresql://hubert:{password}@127.0.0.1:1/db"
            result = team.run("run", status=2)
            assert "%40" in result.err and not pieces_in(result)
        [text] = [message.get_body(["plain"]).get_content() for message in post.messages]
    assert "%40" in text and not pieces_in(text)


def test_an_escaped_password_is_taken(team):
    parts = conninfo_to_dict(team.conninfo)
    query = f"host={parts['host']}&port={parts['port']}"
    team.env["SEATMETER_DATABASE_URL"] = f"postgresql://seatmeter:a%40b%2F%25%20:#?@/{team.database}?{query}"
    assert "nothing new" in team.run("sync").out


def test_the_drivers_own_words_are_never_quoted(team, monkeypatch):
    team.env["SEATMETER_DATABASE_URL"] = make_conninfo(team.conninfo, user="hubert", password="zqx")
    result = team.run("sync", status=1)
    assert "no such login" in result.err and not pieces_in(result)

    def refuse(**options):
        raise psycopg.OperationalError(f"something new about {options}")

    monkeypatch.setattr(psycopg, "connect", refuse)
    assert not pieces_in(team.run("sync", status=1))


def test_what_pg_dump_says_of_a_refused_login_is_not_quoted(team, monkeypatch):
    team.write("s1.jsonl", step())
    team.run("sync")

    def as_hubert(name, conninfo, *arguments, **options):
        return run_program(name, make_conninfo(conninfo, user="hubert"), *arguments, **options)

    monkeypatch.setattr("seatmeter.db.backups.backup.run_program", as_hubert)
    result = team.run("backup", status=1)
    assert "no such login" in result.err and not pieces_in(result)


def test_a_command_line_holds_no_credentials(team):
    role = f"hubert_{uuid.uuid4().hex}"
    team.db.execute(f"create role {role} login")
    conninfo = make_conninfo(team.conninfo, user=role, password="zqx", sslpassword="wvk")
    done = run_program("psql", conninfo, ["-Atc", "select user"], stdout=subprocess.PIPE, text=True)
    assert done.stdout.strip() == role and not pieces_in(done.args)


@pytest.mark.parametrize("password", [*PASSWORDS, "1/wvk"])
def test_no_piece_of_a_web_address_is_printed(password, capsys):
    url = f"http://hubert:{password}@127.0.0.1:1/ping"
    call_heartbeat(url)
    with pytest.raises(Failure) as raised:
        fetch_price_list(url)
    said = capsys.readouterr().err
    assert "heartbeat_url" in said and not pieces_in(f"{said} {raised.value}")


def test_a_price_lists_login_is_sent_as_basic_authentication():
    class Mirror(QuietHandler):
        def do_GET(self):
            self.answer(200, self.headers["Authorization"].encode())

    with web_server(Mirror) as server:
        sent = fetch_price_list(f"http://hubert:zqx%2Fwvk@127.0.0.1:{server.server_port}/prices.json")
    assert sent == b"Basic " + b64encode(b"hubert:zqx/wvk")


@pytest.mark.parametrize(
    "setting",
    [
        '[mail]\nto = "a@example.com"\nfrom = "b@example.com"\nsmtp = "smtp://hubert:{}@127.0.0.1:1"',
        '[mail]\nto = "smtp://hubert:{}@127.0.0.1:1"\nfrom = "b@example.com"\nsmtp = "smtp://127.0.0.1:1"',
        '[machines.far]\nssh = "hubert:{}@127.0.0.1:1"',
        '[chat]\nsend_at = "json://hubert:{}@127.0.0.1:1"',
    ],
)
def test_no_piece_of_a_password_in_the_settings_is_printed(team, setting):
    for password in PASSWORDS:
        team.settings(setting.format(password))
        result = team.run("status", status=None)
        assert result.status and not pieces_in(result), password
