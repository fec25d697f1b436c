"""Turns the [mail] settings into a channel, or says which key is wrong."""

import os
import re
from email.utils import getaddresses
from urllib.parse import unquote

from seatmeter.delivery.mail.channel import MailChannel
from seatmeter.delivery.mail.smtp_server import SmtpServer
from seatmeter.errors import Misuse
from seatmeter.letter import Envelope
from seatmeter.settings.delivery import MailSettings
from seatmeter.settings.home import Home

_PASSWORD = "SEATMETER_SMTP_PASSWORD"
_MAILBOX = re.compile(r"[^\s@<>,;]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)*")


def mail_channel(mail: MailSettings, home: Home) -> MailChannel:
    [sender] = _checked([mail.sender], "mail.from")
    return MailChannel(_server(mail, home), Envelope(sender, _checked(mail.recipients, "mail.to")))


def own_channel(team: MailChannel, key: str, address: str) -> MailChannel:
    """The same server and sender, to one person."""
    return MailChannel(team.server, Envelope(team.envelope.sender, _checked([address], key)))


def _checked(entries: list[str], key: str) -> list[str]:
    """The entries with their names, each address once."""
    found: dict[str, str] = {}
    for entry in entries:
        if "://" in entry:
            # It is not quoted, since it may hold a password.
            raise Misuse(f'{key}: it holds a URL. Write an address, such as "team@example.com".')
        parsed = [address for _, address in getaddresses([entry])]
        if len(parsed) > 1 and all(map(_MAILBOX.fullmatch, parsed)):
            remedy = 'Write a list: ["a@example.com", "b@example.com"]' if key == "mail.to" else "Keep one"
            raise Misuse(f"{key}: {entry!r} holds several addresses. {remedy}.")
        # The parser mends what it can, such as a space in the middle, and the mail would go elsewhere.
        if len(parsed) != 1 or not _MAILBOX.fullmatch(parsed[0]) or parsed[0] not in entry:
            raise Misuse(f'{key}: {entry!r} is not an address. Write "team@example.com" or "Team <team@example.com>".')
        found.setdefault(parsed[0].lower(), entry)
    if not found:
        raise Misuse(f"{key}: it is empty. Add an address, or remove [mail].")
    return list(found.values())


def _server(mail: MailSettings, home: Home) -> SmtpServer:
    url, user = mail.smtp.strip(), mail.user
    if login := re.fullmatch(r"(\w+://)(.*)@(.*)", url):
        if ":" in login[2]:
            raise Misuse(f"mail.smtp: keep the password out of it. Set {_PASSWORD} or mail.password_file.")
        if user and user != unquote(login[2]):
            raise Misuse("mail.user: mail.smtp names another user. Remove one of the two.")
        url, user = login[1] + login[3], unquote(login[2])
    if not user and (mail.token_command or mail.password_file or os.environ.get(_PASSWORD)):
        raise Misuse("mail.user: a password or a token command is set, but no user. Add the login's name.")
    password = _password(mail, home) if user and not mail.token_command else None
    return SmtpServer(url, user, password, mail.token_command, mail.ca_file and home.path(mail.ca_file))


def _password(mail: MailSettings, home: Home) -> str:
    if password := os.environ.get(_PASSWORD):
        return password
    if not mail.password_file:
        raise Misuse(f"mail.user: it has no password. Set mail.password_file, or {_PASSWORD}.")
    password = home.read_secret(mail.password_file, "mail.password_file", "the password").strip("\r\n")
    if not password:
        raise Misuse("mail.password_file: the file is empty. Put the password in it.")
    return password
