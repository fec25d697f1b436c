"""Stretches of time. Their ends are kept in UTC, and moved on the team's wall clock."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo


@dataclass(frozen=True)
class Period:
    """From `start` up to, but not including, `end`."""

    start: datetime
    end: datetime

    def shifted(self, days: float, zone: tzinfo) -> "Period":
        return Period(shift(self.start, days, zone), shift(self.end, days, zone))

    def label(self, zone: tzinfo) -> str:
        """Dec 14 – 20, 2026. Times appear where an end is not midnight."""
        first, end = self.start.astimezone(zone), self.end.astimezone(zone)
        if first.time() != time() or end.time() != time():
            return f"{day_label(first)} {first:%H:%M} – {day_label(end)} {end:%H:%M}, {end.year}"
        last = end - timedelta(1)
        if first == last:
            return f"{day_label(first)}, {first.year}"
        if first.year != last.year:
            return f"{day_label(first)}, {first.year} – {day_label(last)}, {last.year}"
        return f"{day_label(first)} – {last.day if first.month == last.month else day_label(last)}, {last.year}"


def shift(moment: datetime, days: float, zone: tzinfo) -> datetime:
    """The same time on the wall clock, so a week can last 167 or 169 hours."""
    return (moment.astimezone(zone) + timedelta(days)).astimezone(UTC)


def week_of(moment: datetime, zone: tzinfo) -> Period:
    day = moment.astimezone(zone).date()
    monday = datetime.combine(day - timedelta(day.weekday()), time(), zone)
    return Period(monday.astimezone(UTC), (monday + timedelta(7)).astimezone(UTC))


def last_complete_week(now: datetime, zone: tzinfo) -> Period:
    return week_of(week_of(now, zone).start - timedelta(1), zone)


def month_of(moment: datetime, zone: tzinfo) -> Period:
    first = datetime.combine(moment.astimezone(zone).date().replace(day=1), time(), zone)
    return Period(first.astimezone(UTC), (first + timedelta(31)).replace(day=1).astimezone(UTC))


def last_complete_month(now: datetime, zone: tzinfo) -> Period:
    return month_of(month_of(now, zone).start - timedelta(1), zone)


def month_key(month: Period, zone: tzinfo) -> str:
    """2026-12."""
    return f"{month.start.astimezone(zone):%Y-%m}"


def day_label(local: date) -> str:
    return f"{local:%b} {local.day}"


def weekday_label(local: date) -> str:
    """Mon Dec 21."""
    return f"{local:%a} {day_label(local)}"


def moment_label(moment: datetime, zone: tzinfo) -> str:
    """Mon Dec 21 08:00."""
    local = moment.astimezone(zone)
    return f"{weekday_label(local)} {local:%H:%M}"
