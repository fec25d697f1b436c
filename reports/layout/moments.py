"""Single moments as people read them."""

from datetime import datetime, tzinfo

from seatmeter.reports.layout.words import count, duration
from seatmeter.reports.periods import weekday_label


def moment_label(moment: datetime, zone: tzinfo) -> str:
    """Mon Dec 21 08:00."""
    local = moment.astimezone(zone)
    return f"{weekday_label(local)} {local:%H:%M}"


def ago(moment: datetime | None, now: datetime) -> str:
    if moment is None:
        return "never"
    age = now - moment
    if age.total_seconds() < 90:
        return "just now"
    return f"{count(age.days, 'day') if age.days >= 2 else duration(age.total_seconds())} ago"
