"""An account's meters. Each has a name, a length and a reset, and all but the main one are taken as they were read."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.allowance.estimate.readings import WEEK, MeterReading, new_readings
from seatmeter.reports.allowance.estimate.standing import Standing

_HOUR = timedelta(hours=1)
_LEAST_FOR_A_PACE = timedelta(minutes=5)
_NEARLY_FULL = 80
# By hours: the name in JSON, and the word in a sentence.
_LENGTHS = {5: ("five_hour", "five-hour"), 168: ("seven_day", "weekly"), 720: ("thirty_day", "30-day")}


@dataclass(frozen=True)
class Meter:
    """`model` is '' if it counts every model. `full_at` is None if it lasts until its reset."""

    model: str
    length: timedelta
    used_percent: float
    resets_at: datetime | None
    full_at: datetime | None
    is_rising: bool = False

    @property
    def is_filling(self) -> bool:
        return self.is_rising or self.used_percent >= _NEARLY_FULL

    @property
    def title(self) -> str:
        return f"{length_names(self.length)[1]} {self.model}".strip()

    def as_json(self) -> dict[str, Any]:
        return {
            "name": f"{length_names(self.length)[0]}_{self.model.lower()}".rstrip("_"),
            "window_hours": self.length / _HOUR,
            "used_percent": self.used_percent,
            "resets_at": self.resets_at,
            "full_at": self.full_at,
        }


def length_names(length: timedelta) -> tuple[str, str]:
    hours = length / _HOUR
    return _LENGTHS.get(round(hours), (f"{hours * 60:.0f}_minute", f"{hours:.3g}-hour"))


def other_meters(db: Connection, standing: Standing, now: datetime) -> list[Meter]:
    """Those beside the one that the audit is about, the fullest first."""
    account = standing.account
    rows = db.execute(
        "select * from running_readings(%s, %s, %s) where name <> '' or length <> %s",
        [account.name, account.machines, now, standing.length],
    )
    readings = defaultdict(list)
    for *fields, length, model in rows:
        readings[model, length].append(MeterReading(*fields))
    measured = {model for model, length in readings if length}
    meters = [
        _meter(model, length or WEEK, its, now)
        for (model, length), its in readings.items()
        if length or model not in measured
    ]
    return sorted(meters, key=lambda meter: -meter.used_percent)


def _meter(model: str, length: timedelta, readings: list[MeterReading], now: datetime) -> Meter:
    # The reset of a meter at 0% moves with the clock.
    resets_at = next((reading for reading in reversed(readings) if reading.percent), readings[-1]).resets_at or now
    kept = new_readings([r for r in readings if abs((r.resets_at or now) - resets_at) < _HOUR])
    last = kept[-1]
    first = next((reading for reading in kept if reading.at >= now - _HOUR), last)
    rise, full_at = last.percent - first.percent, None
    if last.percent >= 100:
        full_at = last.at
    elif rise > 0 and now - first.at >= _LEAST_FOR_A_PACE:
        full_at = now + (now - first.at) * (100 - last.percent) / rise
    return Meter(model, length, last.percent, resets_at, full_at if full_at and full_at < resets_at else None, rise > 0)
