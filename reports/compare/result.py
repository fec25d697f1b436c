"""What came of a change: the verdict, the untouched seats as a control, what was shipped, and what else moved."""

from dataclasses import dataclass
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.compare.assessment import Assessment
from seatmeter.reports.compare.basis import Basis
from seatmeter.reports.compare.circumstances import Circumstance, circumstances
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.compare.noticed.figures import Noticed, Setups
from seatmeter.reports.compare.sentences import control_sentence, label_of, verdict_sentence
from seatmeter.reports.compare.shipped import Shipped, read_shipped
from seatmeter.reports.compare.windows import Windows
from seatmeter.reports.costs.comparison import Comparison
from seatmeter.reports.costs.gaps import Gap, as_gaps
from seatmeter.reports.costs.left_out import LeftOut
from seatmeter.reports.costs.pairs import Pair, SeatTotals
from seatmeter.reports.periods import Period, shift

PER_UNIT = ("cost_per_step", "context_per_step", "cost_per_wake_up", "steps_per_wake_up")


@dataclass(frozen=True)
class ChangeResult:
    """With no seat, it is the team's. `unseen` holds the gaps in coverage that bear on that seat or team."""

    change: Change | None
    seat: str | None
    windows: Windows
    comparison: Comparison
    assessment: Assessment
    shipped: Shipped
    control: Assessment | None
    control_seats: list[str]
    also_moved: list[Circumstance]
    unseen: list[Gap]
    # What the team's figures leave out so that they compare like with like, and the sentence that says so.
    left_out: LeftOut
    left_out_note: str
    # The changes of setup that came in the later period, each priced on its steps there.
    noticed: list[Noticed]

    @property
    def label(self) -> str:
        return label_of(self.assessment, self.windows.running)

    @property
    def sentence(self) -> str:
        return verdict_sentence(self.assessment, self.seat, self.shipped, self.comparison)

    @property
    def control_sentence(self) -> str | None:
        verdict = self.assessment.verdict
        return control_sentence(self.control, verdict) if self.control and verdict != "too_early" else None

    def as_json(self) -> dict[str, Any]:
        return {
            **pair_as_json(self.comparison.team, self.assessment),
            **vars(self.shipped),
            "sentence": self.sentence,
            "seat": self.seat,
            "change": self.change,
            "periods": {"before": self.windows.before, "after": self.windows.after},
            "running": self.windows.running,
            "complete": not self.unseen and not self.left_out,
            "left_out": self.left_out,
            "control": self.control and {"seats": self.control_seats, **vars(self.control)},
            "also_moved": self.also_moved,
            "noticed": self.noticed,
            "gaps": [*self.unseen, *as_gaps([*self.left_out.after, *self.left_out.before])],
        }


def change_result(
    db: Connection, basis: Basis, comparison: Comparison, seat: str | None, change: Change | None, setups: Setups
) -> ChangeResult:
    """`comparison` is of the same periods as `basis`, and of the same seat or team."""
    windows, zone, judged = basis.windows, setups.zone, None if seat is None else [seat]
    assessment, unseen = basis.assess(judged), basis.gaps_of(judged)
    left_out = LeftOut()
    if seat is None and basis.kept_seats is not None:
        left_out = basis.left_out
        judged = list(left_out.kept(comparison.team.members))
        comparison = comparison.of_seats(judged)
    logged = changes_between(db, Period(windows.before.start, windows.after.end))
    touched = {seat, *(other.seat for other in logged)}
    untouched = [each.seat for each in basis.units if seat and each.seat not in touched]
    untouched = [name for name in untouched if name not in basis.left_out.seats] or untouched
    moved = circumstances(db, basis.units_of(judged), assessment.baseline, windows.after, change, zone)
    return ChangeResult(
        change=change,
        seat=seat,
        windows=windows,
        comparison=comparison,
        assessment=assessment,
        shipped=read_shipped(db, comparison, judged, is_seen=not unseen),
        control=basis.assess(untouched) if untouched else None,
        control_seats=untouched,
        # A seat on a machine that was not seen may well have worked.
        also_moved=[each for each in moved if not (unseen and each.kind in ("ended_seat", "new_seat"))],
        unseen=unseen,
        left_out=left_out,
        left_out_note=left_out.sentence("periods", zone) if left_out else "",
        # A change is often logged a few hours after it was made.
        noticed=setups.made_in(Period(shift(windows.after.start, -1, zone), windows.after.end), judged),
    )


def pair_as_json(pair: Pair, assessment: Assessment) -> dict[str, Any]:
    def side(totals: SeatTotals) -> dict[str, Any]:
        return totals.as_json() | {name: getattr(totals, name) for name in ("wake_ups", *PER_UNIT)}

    return vars(assessment) | {"before": side(pair.before), "after": side(pair.after), "bridge": pair.bridge}
