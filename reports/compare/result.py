"""What came of a change: the verdict, the untouched seats as a control, and what else moved."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment, assess, weeks_of_work
from seatmeter.reports.compare.circumstances import Circumstance, circumstances
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.compare.sentences import LABELS, control_sentence, verdict_sentence
from seatmeter.reports.compare.units import SeatUnits
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class ChangeResult:
    """With no seat, it is the team's."""

    seat: str | None
    assessment: Assessment
    label: str
    sentence: str
    control: Assessment | None
    control_seats: list[str]
    control_sentence: str | None
    also_moved: list[Circumstance]


def in_scope(units: Sequence[SeatUnits], seat: str | None) -> list[SeatUnits]:
    return [each for each in units if seat in (None, each.seat)]


def change_result(
    db: Connection,
    units: Sequence[SeatUnits],
    windows: Windows,
    seat: str | None,
    change: Change | None,
    zone: tzinfo,
) -> ChangeResult:
    weeks = weeks_of_work(db, windows, zone)
    assessment = assess(in_scope(units, seat), windows, weeks)
    logged = changes_between(db, Period(windows.before.start, windows.after.end))
    touched = {seat, *(other.seat for other in logged)}
    untouched = [each for each in units if seat and each.seat not in touched]
    control = assess(untouched, windows, weeks) if untouched else None
    return ChangeResult(
        seat,
        assessment,
        LABELS[assessment.verdict],
        verdict_sentence(assessment, seat),
        control,
        [each.seat for each in untouched],
        control_sentence(control, assessment.verdict) if control and assessment.verdict != "too_early" else None,
        circumstances(db, in_scope(units, seat), assessment.baseline, windows.after, change, zone),
    )
