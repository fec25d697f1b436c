"""Which weekly report comes next, and when. The answer depends on the database and the clock alone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, tzinfo

from seatmeter.db.database import one, setting
from seatmeter.job.session import Session
from seatmeter.reports.periods import Period, last_complete_week, week_of
from seatmeter.settings.times import Weekly, parse_weekly

# The Monday of the week whose report was last written before the week was over.
PREVIEWED_WEEK = "previewed_week"


@dataclass(frozen=True)
class Due:
    """`previews` is true while all data is from this week, so that there is no other report to show."""

    week: Period
    at: datetime
    previews: bool = False


def monday_of(week: Period, zone: tzinfo) -> date:
    return week.start.astimezone(zone).date()


def send_time(week: Period, send_at: Weekly, zone: tzinfo) -> datetime:
    """One instant a week, also where the clocks skip or repeat that time of day."""
    day = monday_of(week, zone) + timedelta(7 + send_at.weekday)
    return datetime.combine(day, send_at.at, zone).astimezone(UTC)


def next_report(session: Session, mails: bool) -> Due | None:
    """None until there is a step to report on. If it `mails`, a week that was only written is due again."""
    db, now, zone, mail = session.db, session.now, session.zone, session.settings.mail
    send_at = parse_weekly(mail.send_at if mail else "Mon 08:00", "mail.send_at")
    current, last = week_of(now, zone), last_complete_week(now, zone)
    before_last = last_complete_week(last.start, zone)

    def on_time(week: Period, previews: bool = False) -> Due:
        return Due(week, send_time(week, send_at, zone), previews)

    issued = db.execute(
        """select week_start, exists (
            select from outbox where (kind, key) = ('week', to_char(week_start, 'YYYY-MM-DD'))
        ) as queued
        from issued_report where week_start <= %s order by week_start desc limit 1""",
        [monday_of(last, zone)],
    ).fetchone()
    if issued is None:
        first_step_at = one(db, "select min(at) as at from step where at < %s", [now]).at
        if first_step_at is None:
            return None
        if first_step_at >= current.start:
            return on_time(current, previews=True)
        previewed = setting(db, PREVIEWED_WEEK) == monday_of(last, zone).isoformat()
        return on_time(last) if previewed else Due(last, now)

    unmailed = mails and not issued.queued
    if issued.week_start == monday_of(last, zone):
        return Due(last, now) if unmailed else on_time(current)
    if issued.week_start < monday_of(before_last, zone):
        return Due(last, on_time(before_last).at)
    return Due(before_last, now) if unmailed and now < on_time(last).at else on_time(last)
