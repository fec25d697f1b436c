"""Hands one message to a mail server, and says what became of each address."""

import re
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress

from seatmeter.delivery.channel import SendResult
from seatmeter.delivery.mail.smtp_login import SmtpLogin, fetch_token, token_remedy
from seatmeter.delivery.mail.smtp_server import SmtpServer
from seatmeter.errors import Failure
from seatmeter.letter import bare_address, with_ascii_domain

# A 5xx reply that is about the session and not the address: log in first, or too many recipients.
NOT_ABOUT_THE_ADDRESS = (530, 538, 552)
# These codes are about the sender. Microsoft 365 gives the last two while it blocks one, or after its daily limit.
ABOUT_THE_SENDER = re.compile(rb"5\.1\.(7|8|90)\b")


def send(server: SmtpServer, sender: str, recipients: Sequence[str], message: bytes) -> SendResult:
    """Trouble with the connection, the login or the sender defers the mail, which can go once that is mended."""
    result = SendResult()
    addresses = list(dict.fromkeys(recipients))
    if not addresses:
        return result
    login = SmtpLogin(server.user or "", server.password or "")
    try:
        if server.token_command:
            token = fetch_token(server.token_command, server.timeout_seconds)
            login = SmtpLogin(login.user, token, is_token=True)
        trust = _trust(server)
        with closing(_connect(server, trust)) as link:
            _greet(link, server, trust)
            if server.user:
                login.present(link)
            _deliver(link, login, sender, addresses, message, result)
            # The server already has the message, so a failed goodbye must not send it twice.
            with suppress(OSError):
                link.quit()
    except (OSError, Failure) as error:
        reason = f"{server.host}:{server.port}: {_explain(error, login)}"
        for address in addresses:
            if address not in result.refused | result.unconfirmed:
                result.deferred.setdefault(address, reason)
    return result


def _trust(server: SmtpServer) -> ssl.SSLContext:
    try:
        trust = ssl.create_default_context(cafile=server.ca_file)
    except OSError:
        raise Failure(f"{server.ca_file} is not a readable PEM file. Correct mail.ca_file.") from None
    # From 3.13 on, Python would refuse an authority with no key usage, which is what `openssl req -x509` makes.
    trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return trust


def _connect(server: SmtpServer, trust: ssl.SSLContext) -> smtplib.SMTP:
    if server.implicit_tls:
        return smtplib.SMTP_SSL(server.host, server.port, timeout=server.timeout_seconds, context=trust)
    return smtplib.SMTP(server.host, server.port, timeout=server.timeout_seconds)


def _greet(link: smtplib.SMTP, server: SmtpServer, trust: ssl.SSLContext) -> None:
    link.ehlo_or_helo_if_needed()
    if server.implicit_tls:
        return
    if link.has_extn("starttls"):
        link.starttls(context=trust)
        link.ehlo_or_helo_if_needed()
    elif server.user:
        raise Failure(
            "it does not offer STARTTLS, and a login is never sent unencrypted. "
            "Use its submission port (587) or smtps://, or remove the login."
        )


def _deliver(
    link: smtplib.SMTP, login: SmtpLogin, sender: str, addresses: list[str], message: bytes, result: SendResult
) -> None:
    options = ["BODY=8BITMIME"] if link.has_extn("8bitmime") and not message.isascii() else []
    international = link.has_extn("smtputf8") and not "".join(map(with_ascii_domain, [sender, *addresses])).isascii()
    if international:
        options.append("SMTPUTF8")
    if not (origin := _mailbox(sender, international)):
        raise Failure(f"{sender!r} is not an address that it can send from. Correct mail.from.")
    code, text = link.mail(origin, options)
    if code != 250:
        remedy = token_remedy(text) or "Check mail.from."
        raise Failure(f"it did not take mail from {origin} ({login.quote(code, text)}). {remedy}")

    taken = []
    for address in addresses:
        if not (mailbox := _mailbox(address, international)):
            result.refused[address] = "not an address that this server can take. Correct mail.to."
            continue
        code, text = link.rcpt(mailbox)
        if code in (250, 251):
            taken.append(address)
        elif code >= 500 and code not in NOT_ABOUT_THE_ADDRESS and not ABOUT_THE_SENDER.match(text):
            result.refused[address] = login.quote(code, text)
        else:
            result.deferred[address] = login.quote(code, text)
    if not taken:
        return

    # smtplib's own data() does not say whether the connection broke before or after the message went.
    code, text = link.docmd("DATA")
    if code == 354:
        link.send(b"".join(re.sub(rb"^\.", b"..", line) + b"\r\n" for line in message.splitlines()) + b".\r\n")
        try:
            code, text = link.getreply()
        except OSError:
            result.unconfirmed |= dict.fromkeys(taken, "the server took the whole mail and did not answer.")
            return
    if code == 250:
        result.accepted.extend(taken)
    else:
        failed = result.refused if code >= 500 and not ABOUT_THE_SENDER.match(text) else result.deferred
        failed.update(dict.fromkeys(taken, login.quote(code, text)))


def _mailbox(address: str, international: bool) -> str | None:
    """The address as the envelope needs it, or None if it cannot go there."""
    mailbox = bare_address(address)
    if "\r" in address or "\n" in address or not mailbox.isprintable():
        return None
    mailbox = with_ascii_domain(mailbox)
    return mailbox if international or mailbox.isascii() else None


def _explain(error: OSError | Failure, login: SmtpLogin) -> str:
    if isinstance(error, Failure):
        return str(error)
    if isinstance(error, smtplib.SMTPResponseException):
        return login.quote(error.smtp_code, error.smtp_error)
    if isinstance(error, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({error.verify_message}). "
            "Check the host name, or set mail.ca_file to the authority that signed it."
        )
    if isinstance(error, ssl.SSLError):
        return f"TLS failed ({error.reason}). Port 465 takes smtps://, and 587 and 25 take smtp://."
    # smtplib reports a time-out as a closed connection.
    if isinstance(error, TimeoutError) or isinstance(error.__context__, TimeoutError):
        return "it did not answer in time. If this lasts, check mail.smtp; port 465 takes smtps://."
    return f"{error.strerror or error}. If this lasts, check mail.smtp."
