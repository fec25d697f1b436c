"""What else moved between the two periods, and so may share in the difference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from seatmeter.db.database import Connection, one
from seatmeter.reports.compare.assessment import lacks_prices
from seatmeter.reports.compare.log import Change, changes_between
from seatmeter.reports.compare.units import SeatUnits
from seatmeter.reports.costs.clients import Clients, read_clients
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period, day_label

_SETUPS = {"model": "The model", "effort": "Effort", "version": "The client"}
# The share of a seat's steps that must have moved from one setup to another.
_NOTABLE_SHARE = 0.2


@dataclass(frozen=True)
class Circumstance:
    kind: str
    text: str


def circumstances(
    db: Connection,
    seats: Sequence[SeatUnits],
    baseline: Period,
    after: Period,
    change: Change | None,
    zone: tzinfo,
) -> list[Circumstance]:
    if not any(seat.after.steps for seat in seats):
        return []
    # One seat is judged against its baseline. Of many, most keep to the period before.
    before = baseline if len(seats) == 1 else seats[0].before.period
    names = [seat.seat for seat in seats]
    old, new = (
        db.execute("select * from setups_used(%s, %s) where seat = any(%s)", [p.start, p.end, names]).fetchall()
        for p in (before, after)
    )
    clients = read_clients(db)
    return [
        *_other_changes(changes_between(db, Period(baseline.start, after.end)), change, zone),
        *(moved for setup in _SETUPS for moved in _setups(setup, old, new, clients)),
        *_prices(seats, old, new),
        *_seats(seats),
        *_short_history(db, before, zone),
    ]


def _other_changes(logged: Sequence[Change], change: Change | None, zone: tzinfo) -> Iterator[Circumstance]:
    for other in logged:
        if other != change:
            where = ", ".join(filter(None, [day_label(other.at.astimezone(zone)), other.seat]))
            yield Circumstance("change", f"You also changed “{other.text}” ({where}).")


def _setups(setup: str, old: Sequence[Any], new: Sequence[Any], clients: Clients) -> Iterator[Circumstance]:
    before, after = _shares(setup, old), _shares(setup, new)
    runtimes = {row.runtime for row in (*old, *new)}
    subject = clients[runtimes.pop()].title if setup == "version" and len(runtimes) == 1 else _SETUPS[setup]
    both = sorted(before.keys() & after.keys())
    moves: dict[tuple[str, str], list[str]] = defaultdict(list)
    for seat in both:
        gains = {value: after[seat][value] - before[seat][value] for value in sorted(before[seat] | after[seat])}
        move = min(gains, key=gains.__getitem__), max(gains, key=gains.__getitem__)
        if sum(map(abs, gains.values())) / 2 >= _NOTABLE_SHARE and "unknown" not in move:
            moves[move].append(seat)
    for (source, target), seats in moves.items():
        whose = "" if seats == both else f" for {words.listed(seats)}"
        whole = all(after[seat][source] < _NOTABLE_SHARE and before[seat][target] < _NOTABLE_SHARE for seat in seats)
        verb = "went" if whole else "went partly"
        yield Circumstance(setup, f"{subject} {verb} from {source} to {target}{whose}.")


def _shares(setup: str, rows: Sequence[Any]) -> dict[str, dict[str, float]]:
    steps: dict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        if row.steps:
            name = words.model_name(row.model) if setup == "model" else getattr(row, setup)
            steps[row.seat][name] += row.steps
    return {
        seat: defaultdict(float, {value: count / counts.total() for value, count in counts.items()})
        for seat, counts in steps.items()
    }


def _prices(seats: Sequence[SeatUnits], old: Sequence[Any], new: Sequence[Any]) -> Iterator[Circumstance]:
    billed = sum(row.cost_usd for row in (*old, *new))
    repriced = sum(
        part.units.cost_usd.sum()
        for seat in seats
        for part in (seat.baseline if len(seats) == 1 else seat.before, seat.after)
    )
    if abs(repriced - billed) > 0.002 * billed:
        yield Circumstance("prices", "Prices changed. The verdict uses the later ones for both periods.")


def _seats(seats: Sequence[SeatUnits]) -> Iterator[Circumstance]:
    if len(seats) == 1:
        return
    groups = (
        (
            "ended_seat",
            "took no steps after",
            [s for s in seats if s.before.units.working and not s.after.units.working],
        ),
        (
            "new_seat",
            "took no steps before",
            [s for s in seats if s.after.units.working and not s.baseline.units.working],
        ),
        ("unpriced", "used a model with no price", [s for s in seats if lacks_prices([s])]),
    )
    for kind, said, group in groups:
        if group:
            names = words.listed([seat.seat for seat in group])
            whom = "it" if len(group) == 1 else "them"
            yield Circumstance(kind, f"{names} {said}, so the verdict leaves {whom} out.")


def _short_history(db: Connection, before: Period, zone: tzinfo) -> Iterator[Circumstance]:
    first = one(db, "select min(at) as at from step").at
    if first - before.start > (before.end - before.start) / 2 and first < before.end:
        day = day_label(first.astimezone(zone))
        yield Circumstance("history", f"The stored steps begin on {day}, late in the period before.")
