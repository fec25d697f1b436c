"""Which machines were not fully seen in a period, and why. Every report and `status` asks here.

No report may claim a change for a machine with anything unseen. A machine that was reached and did no work was seen.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Any, Literal

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.layout.words import count
from seatmeter.reports.periods import Period, day_label

# A period that is still running cannot have been synced to its end, so a machine may lag by this much.
SILENT_AFTER = timedelta(days=1)

UnseenReason = Literal[
    "silent", "unreadable", "unread_folder", "failed_push", "failed_runner", "drift", "emptied", "cleaned_up",
    "before_first_sync",
]  # fmt: skip
DEPARTURES = {"retired": "is retired", "replaced": "was replaced", "gone": "seems to be gone"}


@dataclass(frozen=True)
class Unseen:
    """A stretch of one machine's time, which may reach beyond the period. An end that is None is open."""

    machine: str
    cause: UnseenReason
    start: datetime | None
    end: datetime | None
    text: str
    # Whether it is retired, replaced or gone.
    is_retired: bool = False
    # Whether nothing is known but that it has not reported.
    is_only_away: bool = False

    @property
    def may_still_come(self) -> bool:
        """Whether a later sync can bring the missing work."""
        return self.cause not in ("cleaned_up", "failed_runner", "before_first_sync")


def unseen(
    db: Connection,
    period: Period,
    now: datetime,
    zone: tzinfo,
    silent_after: timedelta = SILENT_AFTER,
    compared: Period | None = None,
) -> list[Unseen]:
    """An empty list means that the period is complete.

    A machine is silent if it has had no complete sync since the period ended. For a period that is still running,
    it is silent if its last sync failed or is older than `silent_after`.

    `compared` spans this period and those that it is set against. A machine that is retired, replaced or gone
    counts only if it worked then.
    """
    compared = compared or period
    is_running = period.end >= now
    parameters = {
        "now": now,
        "since": period.start,
        "until": min(period.end, now),
        "synced_by": now - silent_after if is_running else period.end,
        "is_running": is_running,
        "compared_since": compared.start,
        "compared_until": compared.end,
    }
    return [
        Unseen(
            row.machine,
            row.cause,
            row.starts_at,
            row.ends_at,
            _sentence(row, zone),
            is_retired=row.detail in DEPARTURES,
            is_only_away=row.cause == "silent" and not row.detail,
        )
        for row in db.execute(sql_file("machines/unseen"), parameters)
    ]


def _sentence(row: Any, zone: tzinfo) -> str:
    name = row.machine
    start, end = (at and at.astimezone(zone) for at in (row.starts_at, row.ends_at))
    if row.cause == "silent":
        since = start and f"since {start:%A}, {day_label(start)} at {start:%H:%M}"
        if row.detail in DEPARTURES and since:
            return f"{name} {DEPARTURES[row.detail]}, and any work there {since} is unknown."
        if row.detail == "vanished" and since:
            return f"A folder of {name}'s transcripts has been missing {since}."
        return f"{name} has not reported {since}." if since else f"{name} has never reported."
    if row.cause == "before_first_sync":
        return f"{name}'s work before {day_label(end)} is unknown, since its transcripts go back no further."
    if row.cause == "unreadable":
        return f"Some of {name}'s transcripts cannot be read, so their work is missing."
    if row.cause == "failed_push":
        return f"The machine with the login {name} has pushed nothing, since {row.detail}"
    days = f"on {day_label(end)}" if start.date() == end.date() else f"from {day_label(start)} to {day_label(end)}"
    if row.cause == "cleaned_up":
        return f"{name}'s work {days} is unknown, since its old transcripts were deleted before it was next synced."
    if row.cause == "failed_runner":
        return f"Some of {name}'s work {days} may be missing, and its runners cannot send it again."
    if row.cause == "emptied":
        return f"{name} has {count(row.files, 'transcript')} with no text, so some of its work {days} is unknown."
    if row.cause == "unread_folder":
        return (
            f"{name}'s agents worked {days} in a folder that is not read, such as a second profile. "
            "`seatmeter sync` there says how to count it or leave it out."
        )
    return (
        f"{name} wrote {count(row.files, 'transcript')} {days} in a format that Seatmeter does not understand. "
        "Upgrade Seatmeter to count that work."
    )
