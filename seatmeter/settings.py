"""What seatmeter.toml can say. docs/settings.md describes each key."""

import re
from typing import Annotated

from msgspec import Meta, Struct, field

from etl.prices import OwnRates
from etl.rules import Name, SeatRule


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class MachineSettings(Section, frozen=True):
    path: Annotated[str, Meta(pattern=r"^[^\x00]+$")] | None = None
    ssh: Name | None = None
    push: bool = False
    account: Name | None = None
    retired: bool = False
    timeout_seconds: Annotated[float, Meta(gt=0, le=86_400)] = 60

    def __post_init__(self) -> None:
        if self.push and (self.ssh or self.path):
            raise ValueError("A machine that pushes is not read from here, so it takes no ssh or path")
        if self.ssh and not _is_ssh_target(self.ssh):
            raise ValueError('ssh takes "user@host" or "user@host:port", and the folder goes in path')


def _is_ssh_target(text: str) -> bool:
    target = re.fullmatch(r"(?:[^\s:/]+@)?(?:\w[\w.-]*|\[[\w:.%]+])(?::(\d{1,5}))?", text)
    return bool(target and 0 < int(target[1] or 22) < 65536)


class AccountSettings(Section, frozen=True):
    reset: str | None = None
    weekly_budget_usd: Annotated[float, Meta(gt=0, le=1e9)] | None = None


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


class KindSettings(Section, frozen=True):
    tools: list[Name] = []
    programs: list[Name] = []


class Settings(Section, frozen=True):
    timezone: str | None = None
    heartbeat_url: str | None = None
    machines: dict[Name, MachineSettings] = {}
    seats: list[SeatRule] = []
    accounts: dict[Name, AccountSettings] = {}
    mail: MailSettings | None = None
    prices: dict[Name, OwnRates | list[OwnRates]] = {}
    aliases: dict[Name, Name] = {}
    kinds: dict[Name, KindSettings] = {}
