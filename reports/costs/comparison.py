"""Two periods side by side. A weekly report is one case of it."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.activities import what_the_steps_were
from seatmeter.reports.costs.breakdown import Breakdown, read_breakdown
from seatmeter.reports.costs.bridge import BRIDGE_TITLES, Bridge
from seatmeter.reports.costs.causes import CAME_OR_WENT, Cause, find_causes
from seatmeter.reports.costs.contents import Content, contents_in
from seatmeter.reports.costs.pairs import Pair, SeatTotals
from seatmeter.reports.costs.rates import ModelUse, RateChange, rate_changes
from seatmeter.reports.costs.waterfall import waterfall
from seatmeter.reports.layout import words
from seatmeter.reports.layout.blocks import Bar
from seatmeter.reports.layout.table import Table, with_others
from seatmeter.reports.periods import Period


@dataclass(frozen=True)
class Comparison:
    before: Period
    after: Period
    team: Pair
    seats: list[Pair]
    rate_changes: list[RateChange]
    breakdown: Breakdown = field(default_factory=lambda: Breakdown(defaultdict(list), {}))
    contents_before: Sequence[Content] = ()
    contents_after: Sequence[Content] = ()

    @property
    def decimals(self) -> int:
        return words.decimals_for(self.team.before.cost_usd, self.team.after.cost_usd)

    @cached_property
    def causes(self) -> list[Cause]:
        history = _changed_history(self.seats, self.contents_before, self.contents_after)
        steps_were = what_the_steps_were(self.breakdown, self.steady)
        return [
            replace(cause, evidence=steps_were + cause.evidence) if cause.cause == "steps" else cause
            for cause in find_causes(self.seats, self.rate_changes, history)
        ]

    @cached_property
    def steady(self) -> Pair:
        """The seats that worked in both periods."""
        return Pair.sum_of("", [seat for seat in self.seats if seat.is_steady])

    @property
    def step_cost_change(self) -> float | None:
        """How a step's cost changed in the steady seats. None in the rare case that the causes point the other way,
        which takes a kind of token that only one of the periods used."""
        growth = self.steady.growth("cost_per_step")
        usd = sum(cause.usd for cause in self.causes if cause.cause not in (*CAME_OR_WENT, "steps", "stepless"))
        return None if growth is None or growth * usd < -1e-6 else growth

    def of_seats(self, seats: Collection[str], name: str = "Team") -> "Comparison":
        """These seats' part, with no new query. `name` is for their sum."""
        own = [pair for pair in self.seats if pair.name in seats]
        return Comparison(
            self.before,
            self.after,
            Pair.sum_of(name, own),
            own,
            [change for change in self.rate_changes if change.seat in seats],
            self.breakdown.of_seats(seats),
            [content for content in self.contents_before if content.seat in seats],
            [content for content in self.contents_after if content.seat in seats],
        )

    def top_seats(self, most: int) -> list[Pair]:
        return with_others(self.seats, most, Pair.sum_of)

    def waterfall(self, before_label: str = "Before", after_label: str = "After", most: int = 7) -> list[Bar]:
        return waterfall(self.team, self.causes, (before_label, after_label), most)

    def seat_bridges(self, most: int) -> Table:
        """The seats that moved most, and then the team. As printed, each row sums to its difference."""
        movers = sorted(self.seats, key=lambda seat: -sum(map(abs, vars(seat.bridge).values())))
        rows = []
        for pair in [*with_others(movers, most, Pair.sum_of), self.team]:
            parts = pair.printed_bridge(self.decimals).values()
            cells = [words.signed_usd(usd, self.decimals) if usd else "" for usd in parts]
            rows.append([pair.name_with_status, *cells, words.signed_usd(sum(parts), self.decimals)])
        note = "“Output” counts only what was logged." if self.steady.has_placeholders else ""
        return Table(["Seat", *BRIDGE_TITLES.values(), "In all"], rows[:-1], total=rows[-1], note=note)


def compare_periods(db: Connection, before: Period, after: Period, *, seat: str | None = None) -> Comparison:
    comparison = compare_costs(db, before, after, seat)
    return replace(
        comparison,
        breakdown=read_breakdown(db, before, after, seat),
        contents_before=contents_in(db, before, seat),
        contents_after=contents_in(db, after, seat),
    )


def compare_costs(db: Connection, before: Period, after: Period, seat: str | None = None) -> Comparison:
    """The totals and the causes only: the breakdown and the contents are empty."""
    periods = vars(before) | {"after_start": after.start, "after_end": after.end}
    rows = db.execute(sql_file("reports/seat_bridges"), periods | {"seat": seat})
    seats, rates = [], []
    for row in rows:
        bridge = Bridge(**{part: getattr(row, f"{part}_usd") for part in BRIDGE_TITLES})
        pair = Pair(row.seat, _totals(row.before), _totals(row.after), bridge, (row.seat,), row.worked_earlier)
        seats.append(pair)
        if bridge.rates:
            was, became = ([ModelUse(**use) for use in side["models"]] for side in (row.before, row.after))
            rates += rate_changes(pair, was, became)
    seats.sort(key=lambda pair: (-round(pair.after.cost_usd, 6), -pair.before.cost_usd, -pair.after.steps, pair.name))
    return Comparison(before, after, Pair.sum_of(seat or "Team", seats), seats, rates)


def _totals(side: dict[str, Any] | None) -> SeatTotals:
    return SeatTotals(**{figure.name: side[figure.name] for figure in fields(SeatTotals)}) if side else SeatTotals()


def _changed_history(seats: Sequence[Pair], before: Sequence[Content], after: Sequence[Content]) -> dict[str, str]:
    """By seat, a phrase such as "mostly files read", or "led by boot and prompts"."""
    steady = {seat.name: seat for seat in seats if seat.is_steady}
    changes: dict[str, Counter[str]] = defaultdict(Counter)
    for contents, side, sign in ((before, "before", -1), (after, "after", 1)):
        for content in contents:
            if seat := steady.get(content.seat):
                changes[seat.name][content.group] += sign * content.carried_tokens / getattr(seat, side).steps
    phrases = {}
    for name, by_group in changes.items():
        whole = sum(by_group.values()) or 1
        shares = sorted(
            ((tokens / whole, group) for group, tokens in by_group.items() if group != "other"), reverse=True
        )
        if shares and shares[0][0] > 0.5:
            phrases[name] = f"mostly {shares[0][1]}"
        elif groups := [group for share, group in shares[:2] if share > 0.15]:
            phrases[name] = f"led by {words.listed(groups)}"
    return phrases
