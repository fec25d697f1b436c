from datetime import UTC, datetime
from email import message_from_string, policy

from seatmeter.delivery.channel import pack
from seatmeter.delivery.mail.channel import MailChannel
from seatmeter.delivery.mail.smtp_server import SmtpServer
from seatmeter.letter import Envelope, plain_letter
from tests.mailserver import mail_server

PARCEL = pack(plain_letter("Monday", "To: nobody"), None, datetime(2026, 12, 21, tzinfo=UTC))


def send(tmp_path, sender, *recipients, **options):
    with mail_server(tmp_path, tls=None, **options) as mailbox:
        channel = MailChannel(SmtpServer(mailbox.url), Envelope(sender, recipients))
        return channel.send(PARCEL, channel.addresses), mailbox.messages


def test_names_reach_the_headers(tmp_path):
    _, [mail] = send(tmp_path, "Büro <meter@example.com>", '"Doe, Änn" <ann@example.com>', "Bob <bob@bücher.example>")
    message = message_from_string(mail.content.decode("ascii"), policy=policy.default)
    assert [(to.display_name, to.addr_spec) for to in (*message["From"].addresses, *message["To"].addresses)] == [
        ("Büro", "meter@example.com"),
        ("Doe, Änn", "ann@example.com"),
        ("Bob", "bob@xn--bcher-kva.example"),
    ]
    assert message.get_body(["plain"]).get_content().strip() == "To: nobody"


def test_an_address_that_is_not_ascii_is_written_as_it_is_and_only_in_its_own_copy(tmp_path):
    _, [plain, other] = send(tmp_path, "a@example.com", "zoë@example.com", "ann@example.com", enable_SMTPUTF8=True)
    assert (plain.rcpt_tos, plain.content.isascii(), plain.smtp_utf8) == (["ann@example.com"], True, False)
    assert (other.rcpt_tos, other.smtp_utf8) == (["zoë@example.com"], True)
    assert "To: zoë@example.com," in other.content.decode()
