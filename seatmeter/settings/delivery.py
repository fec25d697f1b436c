"""The [mail] and [chat] tables."""

from msgspec import field

from seatmeter.etl.rules import Name
from seatmeter.settings.section import Section


class MailSettings(Section, frozen=True):
    to: Name | list[Name]
    sender: Name = field(name="from")
    smtp: str
    send_at: str = "Mon 08:00"
    user: Name | None = None
    password_file: str | None = None
    token_command: str | None = None
    ca_file: str | None = None
    allowance_warning: bool = True


class ChatSettings(Section, frozen=True):
    pass
