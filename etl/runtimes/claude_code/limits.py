"""Which limit a session hit, and when it resets."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from seatmeter.etl.runtimes.claude_code.records import Record

_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RESET = re.compile(
    r"resets (?:(?P<name>[a-z]{3})[a-z]*,? )?(?:(?P<day>\d\d?)(?:, \d{4})?(?:,| at)? )?(?:at )?"
    r"(?P<hour>1[0-2]|0?[1-9])(?::(?P<minute>[0-5]\d))? ?(?P<half>[ap])m(?: \((?P<zone>[\w/+-]+)\))?",
    re.IGNORECASE | re.ASCII,
)
_LIMIT_NAME = re.compile(r"(?:hit|reached) your (.{0,40}?) ?limit|^(.{0,40}?) ?limit reached|(out of extra usage)")
_MODEL = re.compile(r"\b(opus|sonnet|haiku|fable|mythos)\b")
_TYPES_BY_WORDING = {
    "weekly": "seven_day",
    "weekly usage": "seven_day",
    "session": "five_hour",
    "5-hour": "five_hour",
}
_SPENDING = re.compile("spend|extra usage|credit")
_PLAIN_WORDING = ("", "usage", "claude ai usage")


class LimitHit(NamedTuple):
    limit_type: str
    limit_name: str
    resets_at: datetime | None


def limit_hit(record: Record, text: str, at: datetime, zone: tzinfo, last_model: str) -> LimitHit:
    """`zone` reads a reset that names no zone of its own. `last_model` is that of the context's latest step."""
    text = text[:500]
    named = _LIMIT_NAME.search(text.lower())
    wording = "".join(named.groups("")) if named else None
    model = _model_in(wording or "", last_model)

    quota = record.quotaLimits
    if quota and quota.rateLimitType and quota.status in (None, "rejected"):
        resets_at = datetime.fromtimestamp(quota.resetsAt, UTC) if quota.resetsAt else _reset(text, at, zone)
        if quota.rateLimitType in ("seven_day", "five_hour", "overage"):
            return LimitHit(quota.rateLimitType, "", resets_at)
        model = model or _model_in(quota.rateLimitType.replace("_", " "), last_model)
        if quota.rateLimitType == "seven_day_overage_included":
            return LimitHit("model", model or _model_in(last_model, ""), resets_at)
        return LimitHit("model" if model else "unknown", model, resets_at)

    resets_at = _reset(text, at, zone)
    until_reset = resets_at - at if resets_at else None
    return LimitHit("model" if model else _type_of(wording, until_reset), model, resets_at)


def _model_in(words: str, last_model: str) -> str:
    """The family of models that the words name. A new family is known by the model that was in use."""
    known = _MODEL.search(words)
    in_use = set(re.findall("[a-z]{3,20}", words)) & set(last_model.lower().split("-")) - {"claude"}
    return (known[1] if known else min(in_use, default="")).capitalize()


def _type_of(wording: str | None, until_reset: timedelta | None) -> str:
    if wording is None:
        return "throttled" if until_reset is None else "unknown"
    if _SPENDING.search(wording):
        return "overage"
    if wording in _PLAIN_WORDING and until_reset:
        # The plain wording serves both limits, and only the weekly one can reset further off than five hours.
        if until_reset <= timedelta(hours=6):
            return "five_hour"
        return "seven_day" if until_reset <= timedelta(days=7, hours=1) else "unknown"
    return "throttled" if wording.endswith("rate") else _TYPES_BY_WORDING.get(wording, "unknown")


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
