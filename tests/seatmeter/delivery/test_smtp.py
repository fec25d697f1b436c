import socket
import ssl
import subprocess
from base64 import b64encode

import pytest
import trustme

from seatmeter.delivery.channel import SendResult
from seatmeter.delivery.mail.smtp import send
from seatmeter.delivery.mail.smtp_server import SmtpServer
from seatmeter.errors import Misuse
from tests.mailserver import mail_server

SENDER, ANN, BOB = "seatmeter@example.com", "ann@example.com", "bob@example.com"
MESSAGE = b"Subject: Monday\r\n\r\nIt cost less.\r\n"
SECRET = "tr0ub4dor-and-three"
LOGIN = ("meter", SECRET)


def send_to(mailbox, recipients=(ANN,), message=MESSAGE, **settings):
    server = SmtpServer(mailbox.url, **{"ca_file": mailbox.ca_file, **settings})
    return send(server, SENDER, recipients, message)


@pytest.mark.parametrize("tls", ["starttls", "implicit", None])
def test_mail_is_encrypted_whenever_the_server_can(tmp_path, tls):
    with mail_server(tmp_path, tls=tls) as mailbox:
        assert send_to(mailbox, [ANN, BOB, ANN]) == SendResult(accepted=[ANN, BOB])
    [mail] = mailbox.messages
    assert (mail.mail_from, mail.rcpt_tos, mail.content) == (SENDER, [ANN, BOB], MESSAGE)
    assert mailbox.encrypted == [tls is not None]


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
@pytest.mark.parametrize(("excluded", "used"), [("LOGIN", "PLAIN"), ("PLAIN", "LOGIN")])
def test_a_password_in_any_script_logs_in(tmp_path, tls, excluded, used):
    with mail_server(tmp_path, tls=tls, login=("meter", "pä密"), auth_exclude_mechanism=[excluded]) as box:
        assert send_to(box, user="meter", password="pä密").accepted == [ANN]
    assert box.logins == [(used, "meter", "pä密")]


def test_a_token_from_a_command_logs_in(tmp_path):
    with mail_server(tmp_path, login=LOGIN) as mailbox:
        assert send_to(mailbox, user="meter", token_command=f"echo {SECRET}").accepted == [ANN]
    assert mailbox.logins == [("XOAUTH2", *LOGIN)]


@pytest.mark.parametrize("secret", [{"password": SECRET}, {"token_command": f"echo {SECRET}"}])
def test_no_login_goes_over_an_unencrypted_link(tmp_path, secret):
    with mail_server(tmp_path, tls=None, login=LOGIN) as mailbox:
        assert "STARTTLS" in send_to(mailbox, user="meter", **secret).deferred[ANN]
    assert mailbox.logins == mailbox.messages == []


@pytest.mark.parametrize("secret", [{"password": SECRET}, {"token_command": f"echo {SECRET}"}])
def test_a_refused_login_is_retried_and_its_echo_is_hidden(tmp_path, secret):
    with mail_server(tmp_path, login=("meter", "another")) as mailbox:
        reason = send_to(mailbox, user="meter", **secret).deferred[ANN]
    assert "535 5.7.8 Bad credentials" in reason
    assert SECRET[:8] not in reason + repr(SmtpServer(mailbox.url, user="meter", **secret))
    assert b64encode(SECRET.encode()).decode()[:8] not in reason


@pytest.mark.parametrize("command", [f"echo {SECRET}; exit 3", "true", f"echo a {SECRET}", "exec sleep 9"])
def test_a_failed_token_command_is_named_but_not_quoted(tmp_path, command):
    with mail_server(tmp_path, login=LOGIN) as mailbox:
        reason = send_to(mailbox, user="meter", token_command=command, timeout_seconds=0.5).deferred[ANN]
    assert "token command" in reason
    assert SECRET not in reason


@pytest.mark.parametrize("tls", ["starttls", "implicit"])
def test_an_unknown_authority_or_a_wrong_name_is_not_trusted(tmp_path, tls):
    with mail_server(tmp_path, tls=tls, login=LOGIN) as unknown:
        assert "not trusted" in send_to(unknown, user="meter", password=SECRET, ca_file=None).deferred[ANN]
    with mail_server(tmp_path, tls=tls, certified_name="other.test") as misnamed:
        assert "not trusted" in send_to(misnamed).deferred[ANN]
    assert unknown.logins == unknown.messages == misnamed.messages == []


@pytest.mark.parametrize(
    ("stage", "reply"),
    [("AUTH", "535 5.7.139 Authentication unsuccessful"), (SENDER, "550 5.7.30 Basic authentication is not supported")],
)
def test_microsoft_365_refusing_passwords_points_to_the_token(tmp_path, stage, reply):
    with mail_server(tmp_path, login=("meter", "another") if stage == "AUTH" else LOGIN) as mailbox:
        mailbox.replies[stage] = reply
        assert "Set mail.token_command" in send_to(mailbox, user="meter", password=SECRET).deferred[ANN]


def test_a_home_made_authority_is_trusted_where_python_is_strict(tmp_path, monkeypatch):
    """Python is strict from 3.13 on. Any version refuses this authority with that flag, since it has no key usage."""
    pem = tmp_path / "home-made.pem"
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=Ours -keyout key -out"
    subprocess.run([*make.split(), pem], cwd=tmp_path, check=True, capture_output=True)
    authority = trustme.CA.from_pem(pem.read_bytes(), (tmp_path / "key").read_bytes())
    monkeypatch.setattr(trustme, "CA", lambda: authority)
    usual = ssl.create_default_context

    def strict(*arguments, **options):
        context = usual(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    with mail_server(tmp_path) as mailbox:
        assert send_to(mailbox).accepted == [ANN]


def test_a_missing_ca_file_is_named(tmp_path):
    with mail_server(tmp_path) as mailbox:
        assert "gone.pem" in send_to(mailbox, ca_file=tmp_path / "gone.pem").deferred[ANN]


def test_a_refused_address_does_not_block_the_others(tmp_path):
    gone = "gone@example.com"
    with mail_server(tmp_path) as mailbox:
        mailbox.replies = {gone: "550 No such user", BOB: "451 Greylisted"}
        outcome = send_to(mailbox, [gone, BOB, ANN])
    assert outcome == SendResult([ANN], {gone: "550 No such user"}, {BOB: "451 Greylisted"})
    assert mailbox.messages[0].rcpt_tos == [ANN]


def test_an_address_that_cannot_be_written_costs_only_itself(tmp_path):
    odd = ["zoë@example.com", f"{BOB}\r\nRSET", ""]
    with mail_server(tmp_path) as mailbox:
        outcome = send_to(mailbox, [*odd, f"Änn <{ANN}>", "bob@bücher.example"])
    assert list(outcome.refused) == odd
    assert mailbox.messages[0].rcpt_tos == [ANN, "bob@xn--bcher-kva.example"]


def test_an_international_address_goes_where_the_server_takes_it(tmp_path):
    with mail_server(tmp_path, enable_SMTPUTF8=True) as mailbox:
        assert send_to(mailbox, ["zoë@example.com"]).accepted == ["zoë@example.com"]


@pytest.mark.parametrize(
    ("stage", "reply", "fate"),
    [
        (SENDER, "550 Not your address", "deferred"),
        (ANN, "530 Log in first", "deferred"),
        (ANN, "550 5.1.8 Access denied, bad outbound sender", "deferred"),
        ("DATA", "550 5.1.90 You have reached your daily limit for message recipients", "deferred"),
        (ANN, "hang up", "deferred"),
        ("DATA", "452 Disk full", "deferred"),
        ("DATA", "hang up", "unconfirmed"),
        ("DATA", "554 Looks like spam", "refused"),
        ("QUIT", "hang up", "accepted"),
    ],
)
def test_only_a_verdict_on_the_address_or_the_message_is_final(tmp_path, stage, reply, fate):
    with mail_server(tmp_path) as mailbox:
        mailbox.replies[stage] = reply
        outcome = send_to(mailbox)
    assert {name: list(found) for name, found in vars(outcome).items() if found} == {fate: [ANN]}


def test_bare_line_feeds_and_leading_dots_arrive_intact(tmp_path):
    with mail_server(tmp_path) as mailbox:
        send_to(mailbox, message=b"Subject: a\n\n.\nafter\n")
    assert mailbox.messages[0].content == b"Subject: a\r\n\r\n.\r\nafter\r\n"


def test_a_server_that_is_down_gets_the_mail_when_it_is_back(tmp_path):
    with mail_server(tmp_path) as monday:
        pass
    assert "refused" in send_to(monday).deferred[ANN]
    with mail_server(tmp_path, port=monday.port):
        assert send_to(monday).accepted == [ANN]


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_silent_server_times_out(scheme):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = SmtpServer(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}", timeout_seconds=0.1)
        assert "in time" in send(server, SENDER, [ANN], MESSAGE).deferred[ANN]


@pytest.mark.parametrize(
    "url", ["mail.test", "http://mail.test", "smtp://", "smtp://a..b", "smtp://a:x", f"smtp://u:{SECRET}@a"]
)
def test_a_wrong_url_is_explained_without_being_repeated(url):
    with pytest.raises(Misuse, match=r"mail\.smtp") as caught:
        SmtpServer(url)
    assert SECRET not in str(caught.value)


@pytest.mark.parametrize("half", [{"user": "meter"}, {"password": SECRET}])
def test_half_a_login_is_a_wrong_setting(half):
    with pytest.raises(Misuse, match="login needs"):
        SmtpServer("smtp://mail.test", **half)
