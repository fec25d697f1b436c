"""Logs in to a mail server, and keeps the secret out of whatever is reported afterwards."""

import re
import smtplib
import subprocess
from base64 import b64encode
from dataclasses import dataclass, field

from seatmeter.errors import Failure

# Servers cut and wrap what they echo, so any stretch of a secret this long is hidden too.
SHORTEST_FRAGMENT = 8
LONGEST_QUOTE = 500
_TOKEN_ROUTE = (
    "Microsoft 365 takes no password for SMTP unless an administrator allows it. "
    "Set mail.token_command to a command that prints an OAuth token, as docs/mail.md shows."
)


@dataclass(frozen=True)
class SmtpLogin:
    user: str
    secret: str = field(repr=False)
    is_token: bool = False

    def present(self, link: smtplib.SMTP) -> None:
        """smtplib's own login has no XOAUTH2, and raises with the password if that is not ASCII."""
        offered = link.esmtp_features.get("auth", "").upper().split()
        answers = self._answers()
        mechanism = next((name for name in answers if name in offered), None)
        if mechanism is None:
            wants_token = "XOAUTH2" in offered
            remedy = "It takes an OAuth token: set mail.token_command." if wants_token else "Check what it expects."
            raise Failure(f"it offers no {' or '.join(answers)} login. {remedy}")
        code, text = link.docmd("AUTH", mechanism)
        # XOAUTH2 sends its refusal as one more challenge, and waits for an empty line.
        for answer in [*answers[mechanism], ""]:
            if code == 334:
                code, text = link.docmd(answer)
        if code != 235:
            secret = "token command" if self.is_token else "password"
            remedy = (not self.is_token and token_remedy(text)) or f"If this lasts, check the user and the {secret}."
            raise Failure(f"it refused the login of {self.user} ({self.quote(code, text)}). {remedy}")

    def quote(self, code: int, reply: bytes | str) -> str:
        """The server's reply on one printable line, without the secret in any form that it was sent."""
        text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
        shown = [character if character.isprintable() else " " for character in text[:LONGEST_QUOTE]]
        sent = [answers[-1] for answers in self._answers().values()]
        for form in {self.secret, _base64(self.secret), *sent} if self.secret else ():
            width = min(len(form), SHORTEST_FRAGMENT)
            for start in range(len(shown)):
                fragment = text[start : start + width]
                if len(fragment) == width and fragment in form:
                    shown[start : start + width] = "*" * width
        return f"{code} {''.join(shown)}".strip()

    def _answers(self) -> dict[str, list[str]]:
        """What each usable mechanism replies to the server's challenges, the preferred one first."""
        if self.is_token:
            return {"XOAUTH2": [_base64(f"user={self.user}\1auth=Bearer {self.secret}\1\1")]}
        return {
            "PLAIN": [_base64(f"\0{self.user}\0{self.secret}")],
            "LOGIN": [_base64(self.user), _base64(self.secret)],
        }


def token_remedy(reply: bytes) -> str | None:
    """The remedy where a reply has one of Microsoft 365's two codes for "passwords are turned off"."""
    return _TOKEN_ROUTE if re.match(rb"5\.7\.(139|30)\b", reply) else None


def fetch_token(command: str, timeout_seconds: float) -> str:
    """Neither the command nor its output is quoted on failure, since either can hold a secret."""
    remedy = "Run mail.token_command by hand to see why."
    try:
        done = subprocess.run(
            command, shell=True, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout_seconds
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"the token command did not finish in time. {remedy}") from None
    if done.returncode:
        raise Failure(f"the token command ended with status {done.returncode}. {remedy}")
    words = done.stdout.decode(errors="replace").split()
    if len(words) != 1:
        raise Failure(f"the token command must print the access token and nothing else. {remedy}")
    return words[0]


def _base64(text: str) -> str:
    return b64encode(text.encode(errors="surrogateescape")).decode()
