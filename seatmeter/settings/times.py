"""Times as people type them."""

import re
from datetime import UTC, datetime, time, tzinfo
from typing import NamedTuple

from seatmeter.errors import Misuse

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKLY = re.compile(r"\s*([a-z]{3,9})[.,]?\s+(?:at\s+)?(\d\d?)(?:[:.](\d\d))?\s*([ap]m)?\s*")


class Weekly(NamedTuple):
    """A time of the week on the wall clock. Monday is 0."""

    weekday: int
    at: time


def parse_time(text: str, zone: tzinfo, option: str) -> datetime:
    """A date or an ISO time, in `zone` unless it names one. The result is in UTC, where sums are safe."""
    try:
        moment = datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", text.strip()))
        if not 1970 <= moment.year <= 9000:
            raise ValueError
    except ValueError:
        raise Misuse(f"{option}: {text!r} is not a time. Write 2026-12-14 or 2026-12-14T09:30.") from None
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def parse_weekly(text: str, key: str) -> Weekly:
    if said := _WEEKLY.fullmatch(text.lower()):
        day, hour, minute, half = said[1], int(said[2]), int(said[3] or 0), said[4]
        weekdays = [number for number, name in enumerate(_WEEKDAYS) if name.startswith(day)]
        if weekdays and minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return Weekly(weekdays[0], time(hour % 12 + 12 * (half == "pm") if half else hour, minute))
    raise Misuse(f'{key}: {text!r} is not a weekday and a time. Write it like "Mon 08:00".')
