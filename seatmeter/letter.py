"""A letter, which reports write and channels deliver, and its bytes as a mail."""

import email.policy
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, make_msgid, parseaddr
from html import escape


@dataclass(frozen=True)
class Letter:
    subject: str
    text: str
    html: str
    # PDFs, by file name.
    attachments: Mapping[str, bytes] = field(default_factory=dict)
    # What chat shows under the subject: a few lines of plain text, with no markup and no escaping.
    lines: Sequence[str] = ()


@dataclass(frozen=True)
class Envelope:
    """Each address is as the settings give it, with or without a name: "Ann <ann@example.com>"."""

    sender: str
    recipients: Sequence[str]


_NOBODY = Envelope("Seatmeter <seatmeter@localhost>", [])


def plain_letter(subject: str, *paragraphs: str) -> Letter:
    html = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return Letter(subject, "\n\n".join(paragraphs) + "\n", html, lines=paragraphs)


def compose(letter: Letter, envelope: Envelope | None, now: datetime, message_id: str | None = None) -> bytes:
    # Seven bits pass through every relay unchanged.
    message = EmailMessage(email.policy.SMTP.clone(cte_type="7bit"))
    # A mail reader would decode a name that is spelled like an encoded word.
    message["Subject"] = " ".join(letter.subject.split()).replace("=?", "= ?")
    message["Date"] = format_datetime(now)
    message["Message-ID"] = message_id or new_message_id(envelope)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.text)
    message.add_alternative(letter.html, subtype="html")
    for name, content in letter.attachments.items():
        message.add_attachment(content, maintype="application", subtype="pdf", filename=name)
    # Folding would move a subject of about one line onto the next, where it gains a leading space.
    policy = message.policy.clone(max_line_length=998 if letter.subject.isascii() else 76)
    return readdress(message.as_bytes(policy=policy), envelope or _NOBODY)


def readdress(message: bytes, envelope: Envelope) -> bytes:
    """Sets From and To, and leaves all other bytes alone.

    Python's own headers would write zoë@example.com as an encoded word, which no server reads as an address.
    """
    head, _, body = message.partition(b"\r\n\r\n")
    other_headers = re.sub(rb"(?m)^(From|To):.*\n([ \t].*\n)*", b"", head + b"\r\n")
    headers = f"From: {_in_a_header(envelope.sender)}\r\n"
    if envelope.recipients:
        headers += "To: " + ",\r\n ".join(map(_in_a_header, envelope.recipients)) + "\r\n"
    return headers.encode() + other_headers + b"\r\n" + body


def new_message_id(envelope: Envelope | None) -> str:
    domain = with_ascii_domain(bare_address((envelope or _NOBODY).sender)).rpartition("@")[2]
    return make_msgid(domain=domain if re.fullmatch(r"[\w.-]+", domain, re.ASCII) else "localhost")


def bare_address(text: str) -> str:
    return parseaddr(text)[1]


def with_ascii_domain(address: str) -> str:
    user, at, domain = address.rpartition("@")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return user + at + domain


def _in_a_header(text: str) -> str:
    name, address = parseaddr(" ".join(text.split()))
    # formataddr quotes or encodes the name, but refuses an address that is not ASCII.
    return f"{formataddr((name, ''))[:-2]}<{with_ascii_domain(address)}>" if name else with_ascii_domain(address)
