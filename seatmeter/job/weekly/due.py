"""Which weekly report comes next, and when. The answer depends on the database and the clock alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo

from seatmeter.db.database import one, sql_file, stored_value
from seatmeter.delivery.outbox import LetterBasis, LetterKind, find_letter
from seatmeter.installation import Installation
from seatmeter.reports.costs.coverage import unseen
from seatmeter.reports.periods import Period, last_complete_week, week_of
from seatmeter.settings.delivery import DEFAULT_SEND_AT
from seatmeter.settings.times import Weekly, parse_weekly

# The Monday of the week whose report was last written before the week was over.
PREVIEWED_WEEK = "previewed_week"

# How long a letter waits for a machine that was still reporting during the week, such as a laptop that is shut.
_WAIT_FOR_MACHINES = timedelta(hours=4)
# How long a correction waits for the last missing machine, once another has brought its steps.
_WAIT_FOR_THE_REST = timedelta(days=3)
# Fewer late steps than this share are not worth a correction. The next week's report names them.
WORTH_CORRECTING = 0.02


@dataclass(frozen=True)
class Due:
    """`previews` is true while all data is from this week, so that there is no other report to show.

    The report comes at `at`, or sooner if the machines in `waits_for` report before then.
    """

    week: Period
    at: datetime
    previews: bool = False
    waits_for: Sequence[str] = ()


def monday_of(week: Period, zone: tzinfo) -> date:
    return week.start.astimezone(zone).date()


def send_time(week: Period, send_at: Weekly, zone: tzinfo) -> datetime:
    """One instant a week, also where the clocks skip or repeat that time of day."""
    day = monday_of(week, zone) + timedelta(7 + send_at.weekday)
    return datetime.combine(day, send_at.at, zone).astimezone(UTC)


def next_report(installation: Installation, sends: bool) -> Due | None:
    """None until there is a step to report on. `sends` says whether there is a channel."""
    due = _by_the_calendar(installation, sends)
    if due and sends and due.at <= installation.now and (awaited := _awaited_machines(installation, due.week)):
        return replace(due, at=on_time(installation, due.week).at + _WAIT_FOR_MACHINES, waits_for=awaited)
    return due


def needs_correction(installation: Installation, week: Period) -> bool:
    """Whether the week's letter missed enough steps for its figures to have moved, and no more are about to come."""
    key, due_at = monday_of(week, installation.zone).isoformat(), on_time(installation, week).at
    letter = find_letter(installation.db, LetterKind.week, key)
    if not letter or letter.premature or letter.basis.steps is None or installation.now < due_at:
        return False
    if find_letter(installation.db, LetterKind.correction, key):
        return False
    basis = basis_of(installation, week)
    if (basis.steps or 0) <= letter.basis.steps * (1 + WORTH_CORRECTING):
        return False
    if letter.basis.complete:
        return not _awaited_machines(installation, week)
    return basis.complete or installation.now >= due_at + _WAIT_FOR_THE_REST


def basis_of(installation: Installation, week: Period) -> LetterBasis:
    gaps = unseen(installation.db, week, installation.now, installation.zone)
    is_complete = not any(gap.may_still_come and not gap.is_retired for gap in gaps)
    return LetterBasis(_steps_in(installation, week), is_complete)


def _by_the_calendar(installation: Installation, sends: bool) -> Due | None:
    """If there is a channel, a week that was only written is due again."""
    db, now, zone = installation.db, installation.now, installation.zone
    current, last = week_of(now, zone), last_complete_week(now, zone)
    before_last = last_complete_week(last.start, zone)

    issued = db.execute(sql_file("delivery/latest_issued"), {"monday": monday_of(last, zone)}).fetchone()
    if issued is None:
        first_step_at = one(db, "select min(at) as at from step where at < %s", [now]).at
        if first_step_at is None:
            return None
        if first_step_at >= current.start:
            return replace(on_time(installation, current), previews=True)
        previewed = stored_value(db, PREVIEWED_WEEK) == monday_of(last, zone).isoformat()
        return on_time(installation, last) if previewed else Due(last, now)

    unsent = sends and not issued.queued
    if issued.week_start == monday_of(last, zone):
        return Due(last, now) if unsent else on_time(installation, current)
    if issued.week_start < monday_of(before_last, zone):
        return Due(last, on_time(installation, before_last).at)
    return Due(before_last, now) if unsent and now < on_time(installation, last).at else on_time(installation, last)


def on_time(installation: Installation, week: Period) -> Due:
    mail, chat = installation.settings.mail, installation.settings.chat
    send_at = mail.send_at if mail else (chat and chat.send_at) or DEFAULT_SEND_AT
    return Due(week, send_time(week, parse_weekly(send_at, "send_at"), installation.zone))


def _awaited_machines(installation: Installation, week: Period) -> list[str]:
    if installation.now >= on_time(installation, week).at + _WAIT_FOR_MACHINES:
        return []
    gaps = unseen(installation.db, week, installation.now, installation.zone)
    silent = [gap for gap in gaps if gap.cause == "silent" and not gap.is_retired]
    return sorted({gap.machine for gap in silent if gap.start and gap.start >= week.start})


def _steps_in(installation: Installation, week: Period) -> int:
    total = "select coalesce(sum(steps), 0) as steps from daily_tokens where at >= %s and at < %s"
    return int(one(installation.db, total, [week.start, week.end]).steps)
