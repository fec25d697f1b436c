"""What a command works with: the home, the settings, the clock and an open, current database."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from seatmeter.db.database import Connection
from seatmeter.settings.home import Home
from seatmeter.settings.model import Settings
from seatmeter.settings.times import parse_time


@dataclass(frozen=True)
class Installation:
    home: Home
    settings: Settings
    zone: ZoneInfo
    now: datetime
    conninfo: str
    db: Connection
    is_hub: bool

    def time(self, text: str, option: str) -> datetime:
        return parse_time(text, self.zone, option, self.now)
