"""Which limit a session hit, and when it resets."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from seatmeter.etl.names import clean
from seatmeter.etl.runtimes.claude_code.records import Record

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RESET = re.compile(
    r"resets (?:(?P<name>[a-z]{3})[a-z]*,? )?(?:(?P<day>\d\d?)(?:, \d{4})?(?:,| at)? )?(?:at )?"
    r"(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))? ?(?P<half>[ap])m(?: \((?P<zone>[\w/+-]+)\))?",
    re.IGNORECASE | re.ASCII,
)
_NAMED_LIMITS = (
    ("opus", "seven_day_opus"),
    ("sonnet", "seven_day_sonnet"),
    ("weekly limit", "seven_day"),
    ("session limit", "five_hour"),
    ("5-hour limit", "five_hour"),
    ("extra usage", "overage"),
)


def limit_hit(record: Record, text: str, at: datetime, zone: tzinfo) -> tuple[str, datetime | None]:
    """The limit's type and its reset. `zone` reads a reset that names no zone of its own."""
    quota = record.quotaLimits
    if quota and quota.rateLimitType and quota.status in (None, "rejected"):
        resets_at = datetime.fromtimestamp(quota.resetsAt, UTC) if quota.resetsAt else None
        return clean(quota.rateLimitType), resets_at
    text = text[:500]
    resets_at = _reset(text, at, zone)
    lowered = text.lower()
    if resets_at or "hit your" in lowered:
        for words, limit_type in _NAMED_LIMITS:
            if words in lowered:
                return limit_type, resets_at
    if resets_at is None:
        return "throttled", None
    # The plain wording serves both limits, and only the weekly one can reset further off than five hours.
    return "seven_day" if resets_at - at > timedelta(hours=6) else "five_hour", resets_at


def _reset(text: str, at: datetime, zone: tzinfo) -> datetime | None:
    said = _RESET.search(text)
    if not said:
        return None
    try:
        local = at.astimezone(ZoneInfo(said["zone"]) if said["zone"] else zone)
    except (KeyError, ValueError, OSError):
        return None
    hour = int(said["hour"]) % 12 + 12 * (said["half"].lower() == "p")
    first = local.replace(hour=hour, minute=int(said["minute"] or 0), second=0, microsecond=0)
    name = (said["name"] or "").lower()
    for days in range(32):
        moment = first + timedelta(days)
        on_the_date = name == _MONTHS[moment.month - 1] and moment.day == int(said["day"] or 0)
        if moment > at and (on_the_date or name in ("", _WEEKDAYS[moment.weekday()])):
            return moment.astimezone(UTC)
    return None
