"""An account's other meters, its stops and what it paid beyond the plan, in words."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import datetime, tzinfo

from seatmeter.reports.allowance.account import Account
from seatmeter.reports.allowance.meters import Meter
from seatmeter.reports.allowance.overruns import Overruns
from seatmeter.reports.layout import words
from seatmeter.reports.periods import moment_label

_LIMITS = {
    "five_hour": "The five-hour limit",
    "seven_day": "The weekly limit",
    "thirty_day": "The 30-day limit",
    "overage": "The spend limit",
    "model": "One model's own limit",
    "seven_day_overage_included": "One model's own limit",
}
# The headline tells of these.
_MAIN_LIMITS = ("seven_day", "thirty_day")


def meter_sentence(meter: Meter, owner: Account, now: datetime, zone: tzinfo) -> str:
    def when(moment: datetime) -> str:
        local = moment.astimezone(zone)
        return (
            f"at {local:%H:%M}" if local.date() == now.astimezone(zone).date() else f"on {moment_label(moment, zone)}"
        )

    subject = words.capitalised(owner.title_of(f"{words.clipped(meter.title)} meter"))
    reset = when(meter.resets_at or now)
    if meter.used_percent >= 100:
        return f"{subject} is full, and resets {reset}."
    stands = f"{subject} is at {min(meter.used_percent, 99):.0f}%, and resets {reset}."
    if meter.full_at:
        return f"{stands} At this pace it is full {when(meter.full_at)}."
    return f"{stands} At this pace it lasts until then." if meter.is_rising else stands


def hit_sentences(limit_hits: Mapping[str, int]) -> list[str]:
    stops = Counter[str]()
    for key, count in limit_hits.items():
        if key not in _MAIN_LIMITS:
            stops["Requests were throttled" if key == "throttled" else f"{_limit_name(key)} was hit"] += count
    return [f"{text} {words.times(count)}." for text, count in stops.items()]


def lost_sentences(overruns: Overruns, most_seats: int) -> list[str]:
    seats = defaultdict(list)
    for seat, limit, hours in overruns.hours_lost:
        seats[_limit_name(limit)].append(f"{words.clipped(seat, 40)} for {words.duration(hours * 3600)}")
    return [f"{limit} stopped {words.listed(stopped, most_seats)}." for limit, stopped in seats.items()]


def paid_sentence(overruns: Overruns, most_seats: int) -> str:
    seats, credits = overruns.beyond_plan, overruns.credits
    if not seats or (overruns.credits_only and len(seats) == 1):
        return ""
    names = [words.clipped(seat.seat, 40) for seat in seats]
    if len(seats) > 1:
        shares = [words.number(seat.credits) if seat.credits else words.usd(seat.paid_usd) for seat in seats]
        names = [f"{name} ({share})" for name, share in zip(names, shares, strict=True)]
    who, usd = words.listed(names, most_seats), words.usd(overruns.paid_usd)
    if overruns.credits_only:
        return f"The credits went to {who}."
    if credits is None:
        return (
            f"Work worth {usd} at list prices lay outside the plan, which bills that as extra usage. It was by {who}."
        )
    return f"Past the limit, {'about ' * seats[0].is_estimate}{words.number(credits)} credits ({usd}) went to {who}."


def _limit_name(key: str) -> str:
    if key.startswith("seven_day_") and key not in _LIMITS:
        return f"The {words.clipped(key.removeprefix('seven_day_').capitalize())} limit"
    return _LIMITS.get(key, "A limit that Seatmeter does not know")
