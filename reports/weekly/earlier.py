"""What earlier weekly reports said, so that the next can say what continues and what was restated."""

from dataclasses import dataclass
from datetime import date, tzinfo
from typing import Any

import msgspec

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.advice.followed_up import Measured
from seatmeter.reports.compare.noticed.shifts import Shift
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period, day_label
from seatmeter.reports.weekly.trend import Trend


@dataclass(frozen=True)
class Restatement:
    week: date
    reported_usd: float
    cost_usd: float
    added_steps: int

    @property
    def text(self) -> str:
        difference = self.cost_usd - self.reported_usd
        decimals = words.decimals_for(difference)
        return (
            f"{'Late data' if self.added_steps else 'An update'} changed the week of {day_label(self.week)} "
            f"by {words.signed_usd(round(self.cost_usd, decimals) - round(self.reported_usd, decimals), decimals)}, "
            f"from {words.usd(self.reported_usd, decimals)} to {words.usd(self.cost_usd, decimals)}."
        )


def earlier_findings(db: Connection, week: Period, with_people: bool = False) -> set[tuple[str, str]]:
    """The policy and seat of the findings of the last report that was issued. `with_people` adds each person's own.

    A report that was stored in format 0011 or before has the finding's kind in place of its policy.
    """
    return {(name, seat) for name, seat in _advised(last_issued(db, week), with_people).get("findings", [])}


def lasting_shifts(db: Connection, week: Period) -> list[Shift]:
    """The changes that still held when the last report was issued."""
    return msgspec.convert(last_issued(db, week).get("lasting", []), list[Shift])


def measured_findings(db: Connection, earlier: Period, with_people: bool = False) -> list[Measured]:
    """The findings of the report that was issued on that period's week."""
    rows = db.execute("select figures from issued_report where starts_at = %s", [earlier.start])
    return [Measured(*each) for row in rows for each in _advised(row.figures, with_people).get("measured", ())]


def _advised(figures: dict[str, Any], with_people: bool) -> Any:
    return figures.get("with_people", figures) if with_people else figures


def last_issued(db: Connection, week: Period) -> dict[str, Any]:
    query = "select figures from issued_report where starts_at < %s order by week_start desc limit 1"
    row = db.execute(query, [week.start]).fetchone()
    return row.figures if row else {}


def restatements(db: Connection, week: Period, trend: Trend, zone: tzinfo) -> list[Restatement]:
    """Issued weeks whose cost is no longer what the last report knew it to be."""
    totals, monday = trend.totals(), week.start.astimezone(zone).date()
    weeks = {"first_monday": min(totals), "this_monday": monday}
    issued = db.execute(sql_file("reports/issued_weeks"), weeks).fetchall()
    found = []
    for row in issued:
        cost_usd, steps = issued[-1].figures["weeks"][str(row.week_start)]
        now = totals[row.week_start]
        if abs(now.cost_usd - cost_usd) >= 0.005:
            found.append(Restatement(row.week_start, cost_usd, now.cost_usd, now.steps - steps))
    return found
