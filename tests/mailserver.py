"""A real SMTP server on loopback, with its own certificate authority."""

import asyncio
import ssl
import threading
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import trustme
from aiosmtpd.smtp import SMTP, AuthResult


@dataclass
class Mailbox:
    """What the server saw. Tests set `replies` to make it misbehave, and may do so while it runs."""

    login: tuple[str, str] | None
    ca_file: Path
    url: str = ""
    port: int = 0
    messages: list = field(default_factory=list)  # aiosmtpd envelopes: mail_from, rcpt_tos, content
    encrypted: list = field(default_factory=list)  # one flag a message
    logins: list = field(default_factory=list)  # (mechanism, user, secret), right or wrong
    replies: dict = field(default_factory=dict)  # an address, "AUTH", "DATA" or "QUIT" -> a reply, or "hang up"

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self._reply(server, address)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self._reply(server, address)

    async def handle_DATA(self, server, session, envelope):
        if self.replies.get("DATA", "hang up") == "hang up":
            self.messages.append(envelope)
            self.encrypted.append(server.transport.get_extra_info("ssl_object") is not None)
        return self._reply(server, "DATA")

    async def handle_QUIT(self, server, session, envelope):
        return self._reply(server, "QUIT", "221 Bye")

    async def auth_XOAUTH2(self, server, arguments):
        user, bearer, *_ = (await server.challenge_auth("")).decode().split("\1")
        result = self._check("XOAUTH2", user.removeprefix("user="), bearer.removeprefix("auth=Bearer "))
        if not result.success:
            await server.challenge_auth('{"status":"401"}')
        return result

    def authenticate(self, server, session, envelope, mechanism, given):
        return self._check(mechanism, given.login.decode(), given.password.decode())

    def _check(self, mechanism, user, secret):
        self.logins.append((mechanism, user, secret))
        if (user, secret) == self.login:
            return AuthResult(success=True)
        # Careless on purpose, so that tests see whether the client repeats it.
        echo = f"{secret} {secret[:-2]} {b64encode(secret.encode()).decode()}"
        message = self.replies.get("AUTH", f"535 5.7.8 Bad credentials {echo}")
        return AuthResult(success=False, handled=False, message=message)

    def _reply(self, server, key, default="250 OK"):
        reply = self.replies.get(key, default)
        if reply == "hang up":
            server.transport.abort()
        return reply


@contextmanager
def mail_server(folder, *, tls="starttls", login=None, port=0, certified_name="127.0.0.1", **smtp_options):
    """`tls` is "starttls", "implicit" or None; `login` is (user, password or token).

    A server started again with the same folder and port is trusted through the same `ca_file`.
    """
    authority = trustme.CA()
    mailbox = Mailbox(login, Path(folder, "mail-ca.pem"))
    authority.cert_pem.write_to_path(mailbox.ca_file, append=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(certified_name).configure_cert(context)
    loop = asyncio.new_event_loop()

    def session():
        return SMTP(
            mailbox,
            hostname="mail.test",
            loop=loop,
            tls_context=context if tls == "starttls" else None,
            authenticator=mailbox.authenticate,
            auth_required=login is not None and tls == "starttls",
            # aiosmtpd does not count implicit TLS as TLS.
            auth_require_tls=tls == "starttls",
            **smtp_options,
        )

    async def close():
        listener.close()
        sessions = asyncio.all_tasks() - {asyncio.current_task()}
        for task in sessions:
            task.cancel()
        await asyncio.gather(*sessions, return_exceptions=True)

    implicit = context if tls == "implicit" else None
    listener = loop.run_until_complete(loop.create_server(session, "127.0.0.1", port, ssl=implicit))
    mailbox.port = listener.sockets[0].getsockname()[1]
    mailbox.url = f"{'smtps' if implicit else 'smtp'}://127.0.0.1:{mailbox.port}"
    thread = threading.Thread(target=loop.run_forever)
    thread.start()
    try:
        yield mailbox
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(close())
        loop.close()
