"""Which logged changes a week's mail follows up, and what it says of each."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.compare.basis import Basis, read_basis
from seatmeter.reports.compare.log import Change
from seatmeter.reports.compare.noticed.figures import Setups
from seatmeter.reports.compare.result import ChangeResult, change_result
from seatmeter.reports.compare.sentences import change_headline, verdict_sentence
from seatmeter.reports.compare.windows import Windows, around, days_in
from seatmeter.reports.costs.comparison import compare_costs
from seatmeter.reports.layout.words import clipped
from seatmeter.reports.periods import Period, shift, week_of

_MOST_MAILS = 3
_MOST_CIRCUMSTANCES = 3
_TO_COME = "The next mail looks again."


@dataclass(frozen=True)
class FollowUp:
    """`is_last` means that no later mail comes back to it."""

    change: Change
    headline: str
    result: ChangeResult
    is_last: bool

    def as_json(self) -> dict[str, Any]:
        return self.result.as_json() | {"headline": self.headline, "is_last": self.is_last}

    @property
    def brief(self) -> str:
        return f"“{clipped(self.change.text, 50)}” ({self.result.label})"

    @property
    def command(self) -> str:
        days = round(days_in(self.result.windows.after))
        return f"seatmeter compare --change {self.change.id}" + (f" --days {days}" if days > 7 else "")

    @property
    def for_the_mail(self) -> str:
        """The verdict, and only what would make a reader doubt it. The causes stand just above it there."""
        result = self.result
        said = [gap.text for gap in result.unseen[:1]]
        said.append(verdict_sentence(result.assessment, result.seat, result.shipped, None))
        if result.left_out:
            said.append(f"That covers {result.left_out.extent}.")
        verdict = result.assessment.verdict
        if verdict in ("cheaper", "dearer") and result.control and result.control.verdict == verdict:
            said.append(result.control_sentence or "")
        return " ".join(said if self.is_last else [*said, _TO_COME])

    @property
    def small_print(self) -> str:
        """What a reader needs in order to weigh the verdict."""
        moved = [gap.text for gap in self.result.unseen] + [each.text for each in self.result.also_moved]
        if len(moved) > _MOST_CIRCUMSTANCES:
            moved[_MOST_CIRCUMSTANCES - 1 :] = [f"{len(moved) - _MOST_CIRCUMSTANCES + 1} more things moved."]
        to_come = "" if self.is_last else _TO_COME
        return " ".join(filter(None, [self.result.left_out_note, self.result.control_sentence, *moved, to_come]))


def follow_ups(
    db: Connection, week: Period, now: datetime, zone: tzinfo, setups: Setups | None = None
) -> list[FollowUp]:
    """The most important first. Only steps up to the week's end count, so a later run says the same."""
    end, earliest = min(week.end, now), shift(week.start, -7 * (_MOST_MAILS - 1), zone)
    logged = db.execute(
        """select * from change
        where at < %(end)s and (at >= %(earliest)s or logged_at between %(start)s and %(now)s)""",
        {"start": week.start, "end": end, "earliest": earliest, "now": now},
    ).fetchall()
    basis_for = functools.cache(lambda windows: read_basis(db, windows, now, zone))
    found = []
    for row in logged:
        change = Change(row.id, row.at, row.text, row.seat)
        mailed = week_of(change.at, zone)
        for mail in range(1, _MOST_MAILS + 1):
            basis, settled = _shortest_basis(change, min(mailed.end, end), basis_for, zone)
            is_last = settled or mail == _MOST_MAILS
            if is_last or mailed.end >= week.end:
                break
            mailed = week_of(mailed.end, zone)
        if mailed.end >= week.end or (row.logged_at <= now and _was_missed(db, row, mailed, week, zone)):
            comparison = compare_costs(db, basis.windows.before, basis.windows.after, change.seat)
            setups = setups or Setups.read(db, Period(week.start, end), zone)
            result = change_result(db, basis, comparison, change.seat, change, setups)
            found.append(FollowUp(change, change_headline(change, result.label, zone), result, is_last))
    return sorted(found, key=_importance)


def _shortest_basis(
    change: Change, end: datetime, basis_for: Callable[[Windows], Basis], zone: tzinfo
) -> tuple[Basis, bool]:
    """The fewest whole weeks after the change that give a verdict, and whether that verdict is final."""
    days = 7
    while True:
        basis = basis_for(around(change.at, days, end, zone))
        decided = basis.assess(None if change.seat is None else [change.seat]).verdict != "too_early"
        if decided or basis.windows.after.end >= end:
            return basis, decided and shift(change.at, 7, zone) <= end
        days += 7


def _was_missed(db: Connection, row: Any, last: Period, week: Period, zone: tzinfo) -> bool:
    """A change logged after its last mail's week gets one mail still: the first that is issued afterwards."""
    unreported = max(last.start, row.reported_to or last.start)
    if not (unreported <= week.start <= row.logged_at < shift(week.end, 7, zone)):
        return False
    issued = "select from issued_report where starts_at >= %s and starts_at < %s limit 1"
    return not db.execute(issued, [unreported, week.start]).rowcount


def _importance(follow_up: FollowUp) -> tuple[bool, bool, float, int]:
    assessment = follow_up.result.assessment
    return (
        assessment.verdict not in ("cheaper", "dearer"),
        assessment.verdict == "too_early",
        -round(abs(assessment.usd_a_week or 0), 2),
        -int(follow_up.change.id),
    )
