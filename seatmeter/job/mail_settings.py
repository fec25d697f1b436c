"""Turns the [mail] settings into a server and addresses, or says which key is wrong."""

import os
import re
from email.utils import getaddresses
from urllib.parse import unquote

from seatmeter.delivery.outbox import Route
from seatmeter.delivery.smtp import Server
from seatmeter.errors import Misuse
from seatmeter.job.session import Session
from seatmeter.settings.delivery import MailSettings
from seatmeter.settings.home import Home

_PASSWORD = "SEATMETER_SMTP_PASSWORD"
_MAILBOX = re.compile(r"[^\s@<>,;]+@[^\s@<>,;.]+(\.[^\s@<>,;.]+)*")


def mail_route(session: Session) -> Route:
    mail, home = session.settings.mail, session.home
    try:
        if mail is None:
            raise Misuse("mail: it is missing. Add a [mail] table with to, from and smtp.")
        [sender] = _addresses([mail.sender], "mail.from")
        recipients = _addresses([mail.to] if isinstance(mail.to, str) else mail.to, "mail.to")
        return Route(_server(mail, home), sender, recipients)
    except Misuse as error:
        raise Misuse(f"{home.settings_file}: {error}") from None


def _addresses(entries: list[str], key: str) -> list[str]:
    found: dict[str, str] = {}
    for entry in entries:
        parsed = [address for _, address in getaddresses([entry])]
        if len(parsed) > 1 and all(map(_MAILBOX.fullmatch, parsed)):
            remedy = 'Write a list: ["a@example.com", "b@example.com"]' if key == "mail.to" else "Keep one"
            raise Misuse(f"{key}: {entry!r} holds several addresses. {remedy}.")
        # The parser mends what it can, such as a space in the middle, and the mail would go elsewhere.
        if len(parsed) != 1 or not _MAILBOX.fullmatch(parsed[0]) or parsed[0] not in entry:
            raise Misuse(f'{key}: {entry!r} is not an address. Write "team@example.com" or "Team <team@example.com>".')
        found.setdefault(parsed[0].lower(), parsed[0])
    if not found:
        raise Misuse(f"{key}: it is empty. Add an address, or remove [mail].")
    return list(found.values())


def _server(mail: MailSettings, home: Home) -> Server:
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
    return Server(url, user, password, mail.token_command, mail.ca_file and home.path(mail.ca_file))


def _password(mail: MailSettings, home: Home) -> str:
    if password := os.environ.get(_PASSWORD):
        return password
    if not mail.password_file:
        raise Misuse(f"mail.user: it has no password. Set mail.password_file, or {_PASSWORD}.")
    # The path is left out, since it may be the password itself, put under the wrong key.
    try:
        password = home.path(mail.password_file).read_text("utf-8-sig").strip("\r\n")
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "Not UTF-8 text"
        raise Misuse(
            f"mail.password_file: {reason}. Name a file that holds the password and that this user can "
            f"read; a relative path starts in {home.folder}."
        ) from None
    if not password:
        raise Misuse("mail.password_file: the file is empty. Put the password in it.")
    return password
