"""Steps of a known cost and readings of the meter, timed in hours after a Thursday's reset."""

from datetime import UTC, datetime, timedelta

from tests import lines

RESET = datetime(2026, 12, 10, 13, tzinfo=UTC)
THURSDAY = '[accounts.team]\nreset = "Thu 13:00"\n'


def hour(hours):
    return RESET + timedelta(hours=hours)


def work(team, start, end, usd=10, seat="builder", folder=None, **fields):
    """`usd` an hour, at $25 a million output tokens."""
    steps = [lines.step(hour(h + 0.5), seat, output=round(usd * 40_000), **fields) for h in range(start, end)]
    team.write(f"{seat}.jsonl", lines.seat(seat, seat), *steps, folder=folder)


def idle_wake_ups(team, start, minutes, seat="coordinator", tokens=900_000, **fields):
    """A loop wakes the seat once a minute, and it answers "ok". At 900k tokens that costs $0.45."""
    records = [lines.seat(seat, seat)]
    for at in (hour(start + minute / 60) for minute in range(minutes)):
        records.append(lines.prompt(at, seat, "Look again.", isMeta=True, turnOrigin="scheduled"))
        records.append(lines.step(at, seat, read=tokens, output=0, text="ok", gitBranch="<b>main", **fields))
    team.write(f"{seat}.jsonl", *records)


def seen(hours, percent, session="builder", resets=168):
    return {
        "type": "seatmeter-reading",
        "timestamp": hour(hours).isoformat(),
        "sessionId": session,
        "rate_limits": {"seven_day": {"used_percentage": percent, "resets_at": int(hour(resets).timestamp())}},
    }


def limit_hit(hours, limit=None, resets=168):
    quota = {"status": "rejected", "rateLimitType": limit, "resetsAt": int(hour(resets).timestamp())}
    fields = {"quotaLimits": quota} if limit else {}
    return lines.step(hour(hours), "builder", model="<synthetic>", text="API Error", error="rate_limit", **fields)


def typed(team, *readings):
    for hours, percent in readings:
        team.run("meter", percent, now=hour(hours))


def audit(team, hours, *arguments):
    team.run("sync", now=hour(hours))
    [account] = team.json("allowance", *arguments, now=hour(hours))["accounts"]
    return account


def hours_in(text):
    return (datetime.fromisoformat(text) - RESET) / timedelta(hours=1)
