"""A letter, which reports write and channels deliver, and its bytes as a mail."""

import email.policy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import format_datetime, make_msgid, parseaddr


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
    sender: str
    recipients: Sequence[str]


def compose(letter: Letter, envelope: Envelope | None, now: datetime, message_id: str | None = None) -> bytes:
    sender = envelope.sender if envelope else "Seatmeter <seatmeter@localhost>"
    # Seven bits pass through every relay unchanged.
    message = EmailMessage(email.policy.SMTP.clone(cte_type="7bit"))
    # A mail reader would decode a name that is spelled like an encoded word.
    message["Subject"] = " ".join(letter.subject.split()).replace("=?", "= ?")
    message["From"] = _address(sender)
    if envelope:
        message["To"] = list(map(_address, envelope.recipients))
    message["Date"] = format_datetime(now)
    message["Message-ID"] = message_id or make_msgid(domain=_address(sender).domain)
    message["Auto-Submitted"] = "auto-generated"
    message.set_content(letter.text)
    message.add_alternative(letter.html, subtype="html")
    for name, content in letter.attachments.items():
        message.add_attachment(content, maintype="application", subtype="pdf", filename=name)
    # Folding would move a subject of about one line onto the next, where it gains a leading space.
    return message.as_bytes(policy=message.policy.clone(max_line_length=998 if letter.subject.isascii() else 76))


def _address(text: str) -> Address:
    name, address = parseaddr(text)
    user, _, domain = address.rpartition("@")
    try:
        return Address(name, user or "seatmeter", domain.encode("idna").decode() or "localhost")
    except ValueError:
        # Sending names a bad address. The report itself must still be written.
        return Address("", "unknown", "invalid")
