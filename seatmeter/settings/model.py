"""What seatmeter.toml can say. docs/settings.md describes each key."""

from seatmeter.settings.allowance import AccountSettings, AlertSettings
from seatmeter.settings.backup import BackupSettings
from seatmeter.settings.delivery import ChatSettings, MailSettings, PagesSettings, PersonSettings
from seatmeter.settings.machines import MachineSettings
from seatmeter.settings.prices import OwnRates, PriceListSettings
from seatmeter.settings.rules import KindSettings, RepositoryRule, SeatRule
from seatmeter.settings.table import Name, SettingsTable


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
    people: dict[Name, PersonSettings] = {}
    pages: PagesSettings | None = None
    backup: BackupSettings = BackupSettings()
    price_list: PriceListSettings = PriceListSettings()
    prices: dict[Name, OwnRates | list[OwnRates]] = {}
    aliases: dict[Name, Name] = {}
    kinds: dict[Name, KindSettings] = {}
