import pytest

from seatmeter.delivery.configured import open_channels
from seatmeter.settings.file import load_settings
from seatmeter.settings.home import Home
from tests.lines import step
from tests.mailing import Post
from tests.mailserver import mail_server

MONDAY = "2026-12-21T08:00"
SECRET = "hunter2-hunter2"

WRONG = [
    ({"to": "team"}, "mail.to: 'team' is not an address"),
    ({"to": "a b@example.com"}, "mail.to: 'a b@example.com' is not an address"),
    ({"to": "a@example..com"}, "is not an address"),
    ({"to": "a@example.com, b@example.com"}, "Write a list"),
    ({"to": []}, "mail.to: it is empty"),
    ({"sender": "Seatmeter"}, "mail.from: 'Seatmeter' is not an address"),
    ({"smtp": "127.0.0.1:25"}, "mail.smtp must look like"),
    ({"smtp": f"smtp://me:{SECRET}@127.0.0.1"}, "mail.smtp: keep the password out"),
    ({"smtp": "smtp://me@127.0.0.1", "user": "you"}, "mail.user: mail.smtp names another user"),
    ({"user": "me"}, "mail.user: it has no password"),
    ({"user": "me", "password_file": SECRET}, "mail.password_file: No such file"),
    ({"user": "me", "password_file": "."}, "mail.password_file: Is a directory"),
    ({"password_file": "secret"}, "mail.user: a password or a token command is set, but no user"),
]


def test_each_wrong_setting_is_named_and_no_password_is(team, post):
    for mail, message in WRONG:
        post.settings(**mail)
        [mistake] = open_channels(load_settings(team.home / "seatmeter.toml"), Home(team.home)).mistakes
        assert message in mistake
        assert SECRET not in mistake


def test_wrong_mail_settings_cost_only_the_mail_and_only_until_they_are_mended(team, post, written):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    post.settings(to="team")
    assert team.run("run", now=MONDAY, status=2).err.count("\n") == 1
    team.run("run", now=MONDAY, status=2)
    assert (team.json("usage")["total"]["steps"], written) == (1, ["2026-12-14"])
    assert "mail.to" in team.run("status", now=MONDAY, status=3).out
    post.settings()
    team.run("run", now=MONDAY)
    assert post.subjects == ["2026-12-14"]


@pytest.mark.parametrize("source", ["environment", "file"])
def test_the_login_comes_from_the_url_and_the_environment_or_a_file(team, tmp_path, written, source):
    team.write("s1.jsonl", step("2026-12-15T10:00:00Z"))
    (team.home / "secret").write_bytes(f"\ufeff{SECRET}\r\n".encode() if source == "file" else b"old")
    team.env["SEATMETER_SMTP_PASSWORD"] = SECRET if source == "environment" else ""
    with mail_server(tmp_path, login=("me@example.com", SECRET)) as mailbox:
        url = mailbox.url.replace("//", "//me%40example.com@")
        Post(team, mailbox).settings(smtp=url, password_file="secret", ca_file=str(mailbox.ca_file))
        team.run("run", now=MONDAY)
    assert mailbox.encrypted == [True]


def test_sending_by_hand_without_mail_settings_says_what_to_add(team, written):
    assert "Add a [mail] table" in team.run("report", "--send", status=2).err
