"""Weeks of made-up tasks around a change on Monday, December 14."""

import itertools
from datetime import UTC, datetime, timedelta

from tests import lines

CHANGE = datetime(2026, 12, 14, tzinfo=UTC)
AT = "2026-12-14"
A_WEEK_LATER = "2026-12-21T08:00"
QUEUE = "From: lead@shop\nTo: builder@shop\n---\nQueue handoff: next."

_numbers = itertools.count()


def work(team, week, seat="builder", tasks=8, context=100_000, steps=4, idle=0, **fields):
    """Tasks spread over the week, each in a context of its own. Week 0 is the one after the change."""
    records = []
    for task in range(tasks):
        session = f"s{next(_numbers)}"
        at = CHANGE + timedelta(weeks=week + task / tasks, hours=1)
        size = round(context * (1 + 0.04 * (task % 4 - 1.5)))
        records += [lines.seat(seat, session), *wake_up(at, session, size, steps, **fields)]
        for count in range(idle):
            woken = at + timedelta(minutes=10 + count)
            records += [
                lines.prompt(woken, session, QUEUE),
                lines.step(woken + timedelta(seconds=1), session, read=size, text="Nothing."),
            ]
    team.write(f"{next(_numbers)}.jsonl", *records)


def wake_up(at, session, size, steps, **fields):
    moments = (at + timedelta(seconds=1 + index) for index in range(steps))
    return [
        lines.prompt(at, session),
        *(lines.step(moment, session, read=size, tools=["Edit"], **fields) for moment in moments),
    ]


def compare(team, *arguments, now=A_WEEK_LATER):
    team.run("sync", now=now)
    return team.json("compare", *(arguments or ("--at", AT)), now=now)


def said(team, *arguments, now=A_WEEK_LATER):
    """The terminal's text, on one line."""
    return " ".join(team.run("compare", *(arguments or ("--at", AT)), now=now).out.split())
