"""Weeks of made-up tasks around a change on Monday, December 14."""

import itertools
from datetime import UTC, datetime, timedelta

from tests import lines

CHANGE = datetime(2026, 12, 14, tzinfo=UTC)
AT = "2026-12-14"
A_WEEK_LATER = "2026-12-21T08:00"
QUEUE = "From: lead@shop\nTo: builder@shop\n---\nQueue handoff: next."

_numbers = itertools.count()


def work(team, week, seat="builder", tasks=8, context=100_000, steps=4, idle=0, commits=0, folder=None, **fields):
    """Tasks spread over the week, each in a context of its own. Week 0 is the one after the change."""
    records = []
    for task in range(tasks):
        session = f"s{next(_numbers)}"
        at = CHANGE + timedelta(weeks=week + task / tasks, hours=1)
        size = round(context * (1 + 0.04 * (task % 4 - 1.5)))
        records += [lines.seat(seat, session), *wake_up(at, session, size, steps, commits, **fields)]
        for count in range(idle):
            woken = at + timedelta(minutes=10 + count)
            records += [
                lines.prompt(woken, session, QUEUE),
                lines.step(woken + timedelta(seconds=1), session, read=size, text="Nothing."),
            ]
    team.write(f"{next(_numbers)}.jsonl", *records, folder=folder)


def wake_up(at, session, size, steps, commits=0, **fields):
    records = [lines.prompt(at, session)]
    for index in range(steps):
        moment, tool = at + timedelta(seconds=1 + index), "$ git commit -m done" if index < commits else "Edit"
        records.append(lines.step(moment, session, read=size, tools=[tool], **fields))
        if index < commits:
            records.append(lines.tool_result(moment, session, call=records[-1]["message"]["content"][0]["id"]))
    return records


def compare(team, *arguments, now=A_WEEK_LATER):
    team.run("sync", now=now)
    return team.json("compare", *(arguments or ("--at", AT)), now=now)


def said(team, *arguments, now=A_WEEK_LATER):
    """The terminal's text, on one line."""
    return " ".join(team.run("compare", *(arguments or ("--at", AT)), now=now).out.split())
