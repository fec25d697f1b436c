"""Where a mail server is, and how to log in to it."""

from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from seatmeter.errors import Misuse


@dataclass(frozen=True)
class SmtpServer:
    url: str
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    token_command: str | None = field(default=None, repr=False)
    ca_file: Path | str | None = None
    timeout_seconds: float = 60

    def __post_init__(self) -> None:
        # These messages leave the URL out, since a wrong one may hold a password.
        if "@" in self.url:
            raise Misuse("mail.smtp must not hold a user or a password. Give them in their own settings.")
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("smtp", "smtps") and bool(self.host.encode("idna")) and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise Misuse("mail.smtp must look like smtp://mail.example.com:587 or smtps://mail.example.com.")
        if bool(self.user) != bool(self.password or self.token_command):
            raise Misuse("mail: a login needs a user and either a password or a token command.")

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def port(self) -> int:
        return urlsplit(self.url).port or (465 if self.implicit_tls else 587 if self.user else 25)

    @property
    def implicit_tls(self) -> bool:
        return urlsplit(self.url).scheme == "smtps"
