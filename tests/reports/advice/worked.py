"""Contexts whose cost can be worked out by hand.

The model is claude-opus-4-8. A million tokens cost $0.50 to read from the cache, $10 to write to it for an hour,
$6.25 to write for five minutes, $5 uncached and $25 as output.
"""

from datetime import UTC

from seatmeter.reports.advice.figures import read_advice
from seatmeter.reports.advice.policies.policy import Parameters
from seatmeter.reports.advice.what_if import replay
from seatmeter.reports.periods import week_of
from tests.lines import MONDAY, prompt, seat, step

WEEK = week_of(MONDAY, UTC)
NEXT_WEEK = 7 * 86_400
QUEUE = "From: dev-lead@shop\nTo: qa@shop\n---\nQueue handoff: next"
WATCHDOG = "Workflow keepalive:"


def context(team, wake_ups, start=0, size=30_000, session="s1", name="tester", hour=True, output=0, **fields):
    """One context with a cache as it really behaves. A wake-up is its text, pause, steps and their growth."""
    at, cached, lines = start, 0, [seat(name, session)]
    for text, pause, steps, growth in wake_ups:
        at += pause
        lines.append(prompt(at, session, text))
        cached *= pause < (3600 if hour else 300)
        for _ in range(steps):
            at, size = at + 1, size + growth
            tools = ["Edit"] * (text != WATCHDOG)
            lines.append(
                step(at, session, read=cached, write=size - cached, hour=hour, output=output, tools=tools, **fields)
            )
            cached = size
    team.write(f"{session}.jsonl", *lines)


def advice(team, week=WEEK, earlier=frozenset(), alone=False):
    team.run("sync")
    return read_advice(team.db, week, replay(team.db, week, Parameters()), UTC, earlier, alone)


def savings(team, *options):
    """What each policy would have saved in the week."""
    team.run("sync")
    return team.json("what-if", "--week", "2026-12-14", *options)["total"]
