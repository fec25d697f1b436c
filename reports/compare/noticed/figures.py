"""The changes that the steps show, each with what it was worth."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any

from seatmeter.db.database import Connection
from seatmeter.reports.compare.jackknife import Estimate
from seatmeter.reports.compare.noticed.changes import (
    Kind,
    Together,
    are_one,
    find_changes,
    has_moved,
    is_updated,
    told_as,
)
from seatmeter.reports.compare.noticed.habits import output_a_step, steps_a_prompt
from seatmeter.reports.compare.noticed.shifts import TOGETHER, Found, Shift, shift_at
from seatmeter.reports.compare.noticed.stints import Stint, read_stints, steps_of, within
from seatmeter.reports.compare.noticed.worth import Question, worth_of
from seatmeter.reports.costs.clients import read_clients
from seatmeter.reports.periods import Period

A_WEEK = timedelta(days=7)
# How far back we look for the way things were.
HISTORY = 3 * A_WEEK
# A change that was made longer than this before a week began is no news in it.
LATEST = 2 * A_WEEK


@dataclass(frozen=True)
class Noticed:
    """A saving is negative, and dollars are None where a model has no price.

    `usd_a_week` is the change itself, priced on `weeks` of work. `output` and `steps_a_prompt` moved with it, and
    `output_usd_a_week` is what the first of those came to. `version` names the client that it came with, if any.
    """

    id: str
    kind: Kind
    before: str | int | None
    after: str | int | None
    usd_a_week: float | None
    weeks: float
    output: Estimate
    output_usd_a_week: float | None
    steps_a_prompt: Estimate
    version: str
    in_other_folders: bool
    # 1 if the new model counts more tokens for the same text, and -1 if it counts fewer.
    tokenizer: int
    shift: Shift

    @property
    def seat(self) -> str:
        return self.shift.seat

    @property
    def at(self) -> datetime:
        return self.shift.at

    @property
    def usd(self) -> float | None:
        return self.usd_a_week and self.usd_a_week * self.weeks

    def as_json(self) -> dict[str, Any]:
        shift = self.shift
        names = ("id", "kind", "seat", "at", "before", "after", "usd_a_week")
        return {name: getattr(self, name) for name in names} | {
            "usd": self.usd,
            "agent_type": shift.agent_type or "main",
            "tool": shift.tool or None,
            "version": self.version or None,
            "boot_tokens": {"before": shift.before, "after": shift.after} if shift.setting == "boot" else None,
            "output_per_step": self.output,
            "output_usd_a_week": self.output_usd_a_week,
            "steps_per_prompt": self.steps_a_prompt,
        }


class Setups:
    """How some seats were set up in a period, and in the weeks before it."""

    def __init__(self, db: Connection, period: Period, zone: tzinfo, stints: dict[str, list[Stint]]) -> None:
        self.db, self.period, self.zone, self.stints = db, period, zone, stints
        self._answers: dict[Question, float | None] = {}

    @classmethod
    def read(cls, db: Connection, period: Period, zone: tzinfo, seats: Collection[str] | None = None) -> "Setups":
        return cls(db, period, zone, read_stints(db, Period(period.start - HISTORY, period.end), seats))

    @cached_property
    def changes(self) -> list[Together]:
        return [change for stints in self.stints.values() for change in find_changes(stints)]

    def new(self) -> list[Noticed]:
        """The changes that could not yet be told when the period began. One made late on a Friday may be among them."""
        start, end = self.period.start, self.period.end
        recent = [change for change in self.changes if change[0].shift.at >= start - LATEST]
        told = [
            found.shift
            for seat in {change[0].shift.seat for change in recent if change[0].shift.at < start}
            for change in find_changes([stint for stint in self.stints[seat] if stint.at < start])
            for found in change
        ]
        new = [change for change in recent if not any(are_one(change[0].shift, shift) for shift in told)]
        return self._priced(new, [Period(max(change[0].shift.at, start), end) for change in new])

    def made_in(self, period: Period, seats: Collection[str] | None) -> list[Noticed]:
        """Each is priced on the steps from its start up to the end of that period."""
        shifts = ((change, change[0].shift) for change in self.changes)
        found = [c for c, s in shifts if period.start <= s.at < period.end and (seats is None or s.seat in seats)]
        return self._priced(found, [Period(change[0].shift.at, period.end) for change in found])

    def question(self, shift: Shift, period: Period) -> Question:
        stints = self.stints[shift.seat]
        active = within(stints, period)
        # Only a context's first stint shows its boot, and that may lie before the period.
        touched = shift.contexts(stints if shift.setting == "boot" else active)
        return Question(shift, period, frozenset(touched & {stint.context_key for stint in active}))

    def answers(self, questions: Sequence[Question]) -> list[float | None]:
        new = [question for question in questions if question not in self._answers]
        self._answers.update(zip(new, worth_of(self.db, new), strict=True))
        return [self._answers[question] for question in questions]

    def _priced(self, changes: Sequence[Together], periods: Sequence[Period]) -> list[Noticed]:
        """The largest first. One query prices them all."""
        habits = [self._habits(change[0], period) for change, period in zip(changes, periods, strict=True)]
        questions: list[Question] = []
        for change, period, (output, _) in zip(changes, periods, habits, strict=True):
            questions += [self.question(found.shift, period) for found in change]
            if output.change is not None:
                longer = shift_at(change[0].new[0], "output", None, None, factor=1 / (1 + output.change))
                questions.append(self.question(longer, period))
        answers, clients, noticed = iter(self.answers(questions)), read_clients(self.db), []
        for change, period, (output, steps) in zip(changes, periods, habits, strict=True):
            head, shift, parts = change[0], change[0].shift, [next(answers) for _ in change]
            is_known = None not in parts and (shift.setting != "effort" or shift.factor != 1)
            weeks, (kind, before, after) = self._weeks_in(period, shift.seat), told_as(head)
            day = f"{shift.at.astimezone(self.zone):%Y%m%d}"
            noticed.append(
                Noticed(
                    id="-".join(filter(None, [kind, day, shift.seat, shift.agent_type, shift.tool])),
                    kind=kind,
                    before=before,
                    after=after,
                    usd_a_week=sum(filter(None, parts)) / weeks if is_known else None,
                    weeks=weeks,
                    output=output,
                    output_usd_a_week=None if output.change is None else (next(answers) or 0) / weeks,
                    steps_a_prompt=steps,
                    version=f"{clients[shift.runtime].title} {head.new[0].version}" * is_updated(head),
                    in_other_folders=kind == "boot" and has_moved(head),
                    tokenizer=(head.old[-1].old_tokenizer - head.new[0].old_tokenizer) * (kind == "model"),
                    shift=shift,
                )
            )
        return sorted(noticed, key=lambda each: (-round(abs(each.usd_a_week or 0), 6), each.id))

    def _habits(self, found: Found, period: Period) -> tuple[Estimate, Estimate]:
        """Output is left to a change of effort, where one came at the same time, since that is how effort acts."""
        shift = found.shift
        own = shift.threads(self.stints[shift.seat])
        old = [stint for stint in own if found.old[0].at <= stint.at < shift.at]
        new = [stint for stint in own if shift.at <= stint.at < period.end]
        others = (change[0].shift for change in self.changes if change[0].shift.seat == shift.seat)
        is_taken = any(o.setting in ("effort", "output") and abs(o.at - shift.at) <= TOGETHER for o in others)
        return Estimate() if is_taken else output_a_step(old, new), steps_a_prompt(old, new)

    def _weeks_in(self, period: Period, seat: str) -> float:
        """A part of a week counts by its share of the seat's steps in the seven days that end with it."""
        if period.end - period.start >= A_WEEK:
            return (period.end - period.start) / A_WEEK
        week = within(self.stints[seat], Period(period.end - A_WEEK, period.end))
        return steps_of(within(week, period)) / (steps_of(week) or 1) or 1
