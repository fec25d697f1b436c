"""Compares like with like. A machine that was not fully seen in either of two periods is left out of both.

So is each seat that has used it, since that seat's work may have moved there. What is left is a set of seats.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from typing import Any

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.costs.coverage import Unseen, unseen
from seatmeter.reports.costs.owned import Owned, matches
from seatmeter.reports.layout import words
from seatmeter.reports.periods import Period, day_label

# What is left speaks for the team if it has this share of the known steps. Half the machines or more need less.
_LEAST_SHARE = 0.25
_LEAST_SHARE_OF_MANY = 0.1
_MOST_NAMED = 3


@dataclass(frozen=True)
class LeftOut:
    """It is false where everything was seen."""

    # What was not seen of the later period, and what else was not of the earlier one.
    after: Sequence[Unseen] = ()
    before: Sequence[Unseen] = ()
    # Each machine that is left out, with the seats that have used it.
    machines: Mapping[str, frozenset[str]] = field(default_factory=dict)
    # The machines that were seen, with the seats that worked there in either period.
    seen: Mapping[str, frozenset[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.machines)

    @property
    def seats(self) -> frozenset[str]:
        return frozenset().union(*self.machines.values())

    def of_owner(self, owned: Owned) -> "LeftOut":
        """Only the machines that these seats use. One that has no known work goes by its name, as its seat would."""
        absent = {
            machine: seats & owned.seats
            for machine, seats in self.machines.items()
            if seats & owned.seats or (not seats and matches(machine, owned.patterns))
        }
        seen = {machine: seats & owned.seats for machine, seats in self.seen.items() if seats & owned.seats}
        after, before = ([gap for gap in gaps if gap.machine in absent] for gaps in (self.after, self.before))
        return LeftOut(after, before, absent, seen) if absent else LeftOut()

    def kept(self, seats: Iterable[str]) -> set[str]:
        return set(seats) - self.seats

    def leaves_enough(self, steps: Mapping[str, int]) -> bool:
        """`steps` has each seat's steps in the busier of its two periods."""
        least = _LEAST_SHARE_OF_MANY if 2 * self._covered >= self.machine_count else _LEAST_SHARE
        return sum(steps[seat] for seat in self.kept(steps)) > least * sum(steps.values())

    @property
    def _covered(self) -> int:
        return sum(bool(self.kept(seats)) for seats in self.seen.values())

    @property
    def machine_count(self) -> int:
        return len(self.machines) + len(self.seen)

    @property
    def extent(self) -> str:
        """5 of 6 machines."""
        return f"{self._covered} of {words.count(self.machine_count, 'machine')}"

    def as_json(self) -> dict[str, Any]:
        return {"machines": sorted(self.machines), "seats": sorted(self.seats)}

    def sentence(self, periods: str, zone: tzinfo) -> str:
        """Names who is absent, and why. `periods` is a word such as "weeks"."""
        first = list({gap.machine: gap for gap in reversed([*self.after, *self.before])}.values())[::-1]
        shut = {gap.machine: gap.start for gap in first if gap.is_only_away and gap.start}
        which = "that machine is" if len(first) == 1 else "those machines are"
        shared = [words.seat_name(seat) for seat in sorted(self.seats & frozenset().union(*self.seen.values()))]
        with_seats = f", along with {words.listed(shared)}, which also worked there" if shared else ""
        outcome = f"{which} left out of both {periods}{with_seats}."
        away = _last_reported(shut, zone)
        if not (others := [gap.text for gap in first if gap.machine not in shut]):
            return f"{away}, so {outcome}"
        if more := others[_MOST_NAMED:]:
            others[_MOST_NAMED:] = [f"There are gaps on {words.count(len(more), 'more machine')}."]
        return " ".join([*([f"{away}."] if shut else []), *others, words.capitalised(outcome)])


def read_left_out(db: Connection, before: Period, after: Period, now: datetime, zone: tzinfo) -> LeftOut:
    both = Period(before.start, after.end)
    later, earlier = (unseen(db, period, now, zone, compared=both) for period in (after, before))
    absent: dict[str, frozenset[str]] = dict.fromkeys((gap.machine for gap in (*later, *earlier)), frozenset())
    if not absent:
        return LeftOut()
    seen: dict[str, frozenset[str]] = {}
    periods = vars(after) | {"before_start": before.start, "before_end": before.end}
    for machine, seat in db.execute(sql_file("machines/seats_by_machine"), periods | {"absent": list(absent)}):
        side = absent if machine in absent else seen
        side[machine] = side.get(machine, frozenset()) | {seat}
    return LeftOut(later, [gap for gap in earlier if gap not in later], absent, seen)


def _last_reported(machines: Mapping[str, datetime], zone: tzinfo) -> str:
    """anna last reported on Dec 18 and bob on Dec 11."""
    said = [
        f"{words.seat_name(name)}{'' if number else ' last reported'} on {day_label(at.astimezone(zone))}"
        for number, (name, at) in enumerate(sorted(machines.items()))
    ]
    if len(said) > _MOST_NAMED + 1:
        return f"{words.listed([*map(words.seat_name, sorted(machines))], _MOST_NAMED + 1)} have not reported lately"
    return words.listed(said, len(said))
