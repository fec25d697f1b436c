"""What a shift did to the cost: the later steps, priced as they would have been before it."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from psycopg.types.json import Jsonb

from seatmeter.db.database import Connection, sql_file
from seatmeter.reports.compare.noticed.shifts import Shift
from seatmeter.reports.periods import Period


class Question(NamedTuple):
    shift: Shift
    period: Period
    contexts: frozenset[int]


def worth_of(db: Connection, questions: Sequence[Question]) -> list[float | None]:
    """A saving is negative. None stands for a model that has no price."""
    if not questions:
        return []
    asked = [
        msgspec.structs.asdict(shift) | {"number": n, "since": period.start, "until": period.end, "contexts": contexts}
        for n, (shift, period, contexts) in enumerate(questions)
    ]
    parameters = {
        "questions": Jsonb(msgspec.to_builtins(asked)),
        "settings": list({question.shift.setting for question in questions}),
        "since": min(question.period.start for question in questions),
        "until": max(question.period.end for question in questions),
    }
    answers = dict(db.execute(sql_file("noticed/worth"), parameters, prepare=False).fetchall())
    return [answers.get(number, 0.0) for number in range(len(questions))]
