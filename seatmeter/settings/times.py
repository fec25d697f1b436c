"""Times as people type them."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from seatmeter.errors import Misuse

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKLY = re.compile(r"\s*([a-z]{3,9})[.,]?\s+(?:at\s+)?(\d\d?)(?:[:.](\d\d))?\s*([ap]m)?\s*")
_DURATION = re.compile(r"now|(?:in )?(?:-?[\d.]+ ?[dhms][a-z]*,? ?)+(?:ago)?")
_NO_TIME = re.compile(r"[\d\W]?\d*")
_LONGEST_TIME = 60
# A date with no year that is this near means the coming one, not last year's.
_SOON = timedelta(30)


class Weekly(NamedTuple):
    """A time of the week on the wall clock. Monday is 0."""

    weekday: int
    at: time


def parse_time(text: str, zone: tzinfo, option: str, now: datetime | None = None) -> datetime:
    """A time in `zone`, unless it names another. The result is in UTC, where sums are safe."""
    try:
        moment: datetime | None = datetime.fromisoformat(re.sub(r"(?<=[ T])(?=\d:)", "0", text.strip()))
    except ValueError:
        moment = _in_words(text.strip(), (now or datetime.now(UTC)).astimezone(zone), option)
    if moment is None or not 1970 <= moment.year <= 9000:
        raise Misuse(f"{option}: {text!r} is not a time. Write 2026-12-14, 2026-12-14T09:30, yesterday, Dec 14 or 1h.")
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def read_clock(now: str | None, zone: tzinfo = UTC) -> datetime:
    """The present, or the time that `--now` puts in its place."""
    return parse_time(now, zone, "--now") if now else datetime.now(UTC)


def _in_words(text: str, now: datetime, option: str) -> datetime | None:
    """The latest such time. A day, week or month that is named with no time of day means its start."""
    words = re.sub(r"^(\d+) ?w$", r"\1 weeks", text.lower())
    if len(words) > _LONGEST_TIME or _NO_TIME.fullmatch(words):
        return None
    if quarter := re.fullmatch(r"(this|last) +quarter", words):
        year, month = divmod(12 * now.year + (now.month - 1) // 3 * 3 - 3 * (quarter[1] == "last"), 12)
        return datetime.combine(date(year, month + 1, 1), time())
    # dateparser would read the German 14.12. as twelve minutes past two.
    words = re.sub(r"^(\d\d?)\.(\d\d?)\.(?=\s|$)", r"\1/\2", words)
    clock = now.replace(tzinfo=None)
    if year_first := re.match(r"\d{4}[-/.]\d\d?[-/.](\d\d?)", words):
        # Faced with a thirteenth month, dateparser swaps the month and the day.
        moment, _ = _read(words, clock, "YMD")
        return moment if moment and (moment.tzinfo or moment.day == int(year_first[1])) else None

    moment, unit = _read(words, clock, "MDY")
    if moment is None:
        return None
    if (day_first := _read(words, clock, "DMY")[0]) and day_first != moment:
        raise Misuse(
            f"{option}: {text!r} is ambiguous. Write {day_first:%Y-%m-%d} for {day_first.day} {day_first:%B}, "
            f"or {moment:%Y-%m-%d} for {moment:%B} {moment.day}."
        )
    if moment.tzinfo:
        return moment
    if unit == "time" and _DURATION.fullmatch(words):
        # An hour ago is sixty minutes ago, also on the night when the clocks change.
        return now.astimezone(UTC) - (clock - moment)
    upcoming = _read(words, clock, "MDY", "future")[0] or moment
    if upcoming - moment > timedelta(360) and upcoming - clock < _SOON:
        moment = upcoming
    elif words.startswith(_WEEKDAYS[now.weekday()][:3]) and moment + timedelta(7) <= clock < upcoming:
        moment += timedelta(7)
    if unit == "time":
        return moment
    day = datetime.combine(moment.date(), time())
    starts = {"week": day - timedelta(day.weekday()), "month": day.replace(day=1), "year": day.replace(month=1, day=1)}
    return day if re.search(r"\d\s*(weeks?|months?|years?)", words) else starts.get(unit, day)


def _read(words: str, clock: datetime, order: str, side: str = "past") -> tuple[datetime | None, str]:
    """The time on the wall clock, and how exact it is: time, day, week, month or year."""
    from dateparser.date import DateDataParser

    settings = {"RELATIVE_BASE": clock, "TIMEZONE": "UTC", "RETURN_TIME_AS_PERIOD": True}
    settings |= {"DATE_ORDER": order, "PREFER_DATES_FROM": side}
    found = DateDataParser(languages=["en"], settings=settings).get_date_data(words)
    return found.date_obj, found.period


def parse_weekly(text: str, key: str) -> Weekly:
    if said := _WEEKLY.fullmatch(text.lower()):
        day, hour, minute, half = said[1], int(said[2]), int(said[3] or 0), said[4]
        weekdays = [number for number, name in enumerate(_WEEKDAYS) if name.startswith(day)]
        if weekdays and minute < 60 and (1 <= hour <= 12 if half else hour < 24):
            return Weekly(weekdays[0], time(hour % 12 + 12 * (half == "pm") if half else hour, minute))
    raise Misuse(f'{key}: {text!r} is not a weekday and a time. Write it like "Mon 08:00".')
