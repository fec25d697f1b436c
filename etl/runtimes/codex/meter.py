"""The allowance meter, which Codex logs with every step, and the limits that a thread hits."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from seatmeter.etl.rows.names import clean_label
from seatmeter.etl.runtimes.codex.records import LimitWindow, RateLimits
from seatmeter.etl.runtimes.codex.state import MeterValue

_MAIN_LIMIT = "codex"
# Old clients round a window down by a minute.
_LIMIT_TYPES = {10080: "seven_day", 10079: "seven_day", 300: "five_hour", 299: "five_hour", 43200: "thirty_day"}
# A value that has not changed is kept this often, to show that it still held.
_REPEAT_AFTER = timedelta(minutes=10)
_SAME_RESET = timedelta(minutes=10)
_MOST_LIMITS = 20
_LONGEST_MINUTES = 31 * 24 * 60
_BALANCE = re.compile(r"[0-9]{1,9}(\.[0-9]*)?")


def changed_values(limits: RateLimits, at: datetime, latest: dict[str, MeterValue]) -> Iterator[MeterValue]:
    """The values that are worth storing. `latest` holds the last one stored of each limit, and is kept up to date."""
    name = "" if limits.limit_id == _MAIN_LIMIT else clean_label(limits.limit_id)
    for window in limits.primary, limits.secondary:
        if not window or window.used_percent is None:
            continue
        limit_type = _limit_type(window)
        key, resets_at = f"{name}/{limit_type}", _reset(window, at)
        last = latest.get(key)
        if (
            last
            and last.used_percent == window.used_percent
            and abs(at - last.at) < _REPEAT_AFTER
            and abs((resets_at or at) - (last.resets_at or at)) < _SAME_RESET
        ):
            continue
        if last or len(latest) < _MOST_LIMITS:
            latest[key] = MeterValue(name, limit_type, window.used_percent, resets_at, at)
            yield latest[key]


def weekly_value(limits: RateLimits, at: datetime) -> MeterValue | None:
    """The account's own weekly meter. At 0% its reset moves with the clock, so that says nothing."""
    for window in (limits.primary, limits.secondary) if limits.limit_id in (None, _MAIN_LIMIT) else ():
        if window and window.used_percent and _limit_type(window) == "seven_day":
            return MeterValue("", "seven_day", window.used_percent, _reset(window, at), at)
    return None


def changed_credits(limits: RateLimits, at: datetime, last: MeterValue | None) -> MeterValue | None:
    """The credits, if their balance has moved. While they pay for the work, that is repeated like a meter."""
    credits = limits.credits
    if not credits or not (credits.has_credits or (last and last.credit_balance)):
        return None
    balance = float(credits.balance or 0) if _BALANCE.fullmatch(str(credits.balance)) else None
    windows = [window for window in (limits.primary, limits.secondary) if window]
    are_all = not windows and limits.limit_id in (None, _MAIN_LIMIT)
    are_paying = are_all or any((window.used_percent or 0) >= 100 for window in windows)
    if last and last.credit_balance == balance and not (are_paying and at - last.at >= _REPEAT_AFTER):
        return None
    return MeterValue("", "credits_only" if are_all else "credits", 0, None, at, balance)


def limit_hit(at: datetime, latest: dict[str, MeterValue]) -> MeterValue:
    """The error doesn't say which limit was hit, so take the full one that resets last, the account's own first."""
    full = [value for value in latest.values() if value.used_percent >= 100 and (value.resets_at or at) >= at]
    if not full:
        return MeterValue("", "unknown", 100, None, at)
    hit = max(full, key=lambda value: (not value.limit_name, value.resets_at or at))
    return MeterValue(hit.limit_name, "model" if hit.limit_name else hit.limit_type, 100, hit.resets_at, at)


def _limit_type(window: LimitWindow) -> str:
    minutes = window.window_minutes or 0
    return _LIMIT_TYPES.get(minutes) or (f"{minutes}_minute" if 0 < minutes <= _LONGEST_MINUTES else "unknown")


def _reset(window: LimitWindow, at: datetime) -> datetime | None:
    if window.resets_at:
        return datetime.fromtimestamp(window.resets_at, UTC)
    return None if window.resets_in_seconds is None else at + timedelta(seconds=window.resets_in_seconds)
