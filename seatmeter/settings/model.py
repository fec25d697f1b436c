"""What seatmeter.toml can say. docs/settings.md describes each key."""

from seatmeter.etl.prices import OwnRates
from seatmeter.etl.repositories import RepositoryRule
from seatmeter.etl.rules import Name, SeatRule
from seatmeter.settings.allowance import AccountSettings, AlertSettings
from seatmeter.settings.backup import BackupSettings
from seatmeter.settings.delivery import ChatSettings, MailSettings
from seatmeter.settings.machines import MachineSettings
from seatmeter.settings.price_list import PriceListSettings
from seatmeter.settings.table import SettingsTable


class KindSettings(SettingsTable, frozen=True):
    tools: list[Name] = []
    programs: list[Name] = []


class Settings(SettingsTable, frozen=True):
    timezone: str | None = None
    heartbeat_url: str | None = None
    machines: dict[Name, MachineSettings] = {}
    seats: list[SeatRule] = []
    accounts: dict[Name, AccountSettings] = {}
    repositories: list[RepositoryRule] = []
    alerts: AlertSettings = AlertSettings()
    mail: MailSettings | None = None
    chat: ChatSettings | None = None
    backup: BackupSettings = BackupSettings()
    price_list: PriceListSettings = PriceListSettings()
    prices: dict[Name, OwnRates | list[OwnRates]] = {}
    aliases: dict[Name, Name] = {}
    kinds: dict[Name, KindSettings] = {}

    @property
    def warns_of_allowance(self) -> bool:
        """Either of two keys turns these warnings off."""
        return self.alerts.allowance and (self.mail is None or self.mail.allowance_warning)
