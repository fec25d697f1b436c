"""The [mail], [chat], [people] and [pages] tables."""

import re

from msgspec import field

from seatmeter.errors import Misuse
from seatmeter.settings.table import Name, SettingsTable
from seatmeter.settings.times import parse_weekly

CHAT_VARIABLE = "SEATMETER_CHAT_URLS"
DEFAULT_SEND_AT = "Mon 08:00"


class MailSettings(SettingsTable, frozen=True):
    to: Name | list[Name]
    sender: Name = field(name="from")
    smtp: str
    send_at: str = DEFAULT_SEND_AT
    user: Name | None = None
    password_file: str | None = None
    token_command: str | None = None
    ca_file: str | None = None
    statement_to: Name | None = None

    @property
    def recipients(self) -> list[str]:
        return [self.to] if isinstance(self.to, str) else self.to


class ChatSettings(SettingsTable, frozen=True):
    urls: str | list[str] = []
    urls_file: str | None = None
    send_at: str | None = None

    def __post_init__(self) -> None:
        if self.send_at is not None:
            parse_weekly(self.send_at, "chat.send_at")


class PersonSettings(SettingsTable, frozen=True):
    mail: Name
    seats: Name | list[Name] | None = None

    def patterns(self, name: str) -> list[str]:
        """`name` is the person's, and so by default their seat's."""
        return [name] if self.seats is None else [self.seats] if isinstance(self.seats, str) else self.seats


class PagesSettings(SettingsTable, frozen=True):
    """A web server of the team's shows `folder` at `url`."""

    url: str
    folder: str = "pages"

    def __post_init__(self) -> None:
        if not re.fullmatch(r"https?://[^\s/?#@]+[^\s?#]*", self.url.strip()):
            raise Misuse(
                'pages.url: it is not a folder\'s web address. Write one such as "https://example.com/seatmeter".'
            )
