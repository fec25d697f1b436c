"""The causes as a reader is told them."""

from datetime import UTC, timedelta

import pytest

from seatmeter.reports.costs.bridge import Bridge
from seatmeter.reports.costs.causes import find_causes
from seatmeter.reports.costs.comparison import compare_periods
from seatmeter.reports.costs.pairs import Pair, SeatTotals
from seatmeter.reports.periods import week_of
from tests.lines import MONDAY, seat, step

AFTER = week_of(MONDAY, UTC)
DOLLAR = {"input": 200_000, "output": 0}


def work(team, name, week, steps, **fields):
    session = f"{name}{week}-{len(fields)}"
    at = MONDAY + timedelta(weeks=week)
    team.write(
        "all.jsonl", seat(name, session), *(step(at + timedelta(seconds=n), session, **fields) for n in range(steps))
    )


def compared(team):
    team.run("sync")
    return compare_periods(team.db, AFTER.shifted(-7, UTC), AFTER)


def lines(comparison):
    return [(bar.amount, bar.text) for bar in comparison.waterfall()[1:-1]]


def test_seats_that_came_and_went_have_their_own_lines_and_one_week_off_is_not_new(team):
    for name, steps in {
        "ann": (1, 0, 16),
        "bob": (0, 34, 14),
        "cy": (0, 0, 7),
        "di": (0, 3, 0),
        "ed": (0, 5, 6),
    }.items():
        for week, count in zip((-2, -1, 0), steps, strict=True):
            work(team, name, week, count, **DOLLAR)
    comparison = compared(team)
    assert lines(comparison) == [
        ("+$23.00", "New and returning seats (ann +$16.00, cy +$7.00)"),
        ("−$19.00", "Fewer steps in the other seats (bob: from 34 to 14)"),
        ("−$3.00", "di took no steps"),
    ]
    assert comparison.team.bridge.steps == pytest.approx(1)


def test_more_steps_are_said_to_be_what_grew_most(team):
    work(team, "bob", -1, 10, tools=["Read"], **DOLLAR)
    work(team, "bob", 0, 11, tools=["Read"], **DOLLAR)
    work(team, "bob", 0, 9, tools=["TodoWrite"], effort="high", **DOLLAR)
    assert compared(team).causes[0].evidence == "led by to-do lists; from 10 to 20"


def test_a_change_of_model_and_one_of_cache_lifetime_are_told_apart(team):
    work(team, "ann", -1, 1, write=1_000_000, output=0, hour=False, model="claude-sonnet-4-5-20250929")
    work(team, "ann", 0, 1, write=1_000_000, output=0, hour=False, model="claude-opus-4-5-20251101")
    for week in (-1, 0):
        work(team, "bob", week, 1, write=200_000, output=0, hour=week == 0)
    # Sonnet 4.5 writes so long a prompt at $7.50 and Opus 4.5 at $6.25. Bob's rate goes from $6.25 to $10.
    by_cause = {cause.cause: cause for cause in compared(team).causes}
    assert {name: cause.usd for name, cause in by_cause.items()} == pytest.approx(
        {"models": -1.25, "cache_lifetime": 0.75}
    )
    assert by_cause["cache_lifetime"].evidence == "bob: the one-hour cache went from 0% to 100% of writes"
    assert by_cause["models"].evidence == "ann: Opus 4.5 went from 0% to 100% of steps"


def test_fast_mode_is_a_higher_rate_and_no_change_of_model(team):
    work(team, "ann", -1, 2, **DOLLAR)
    work(team, "ann", 0, 2, usage={"speed": "fast"}, **DOLLAR)
    [(_, text)] = lines(compared(team))
    assert text == "More fast mode (from 0% to 100% of steps)"


def test_a_context_that_passes_the_long_context_threshold_is_said_to_pay_that_rate(team):
    for week, size in ((-1, 199_000), (0, 201_000)):
        work(team, "ann", week, 20, read=size, output=0, model="claude-sonnet-4-5")
    assert lines(compared(team))[0][1] == "More at the long-context rate (from 0% to 100% of steps)"


def test_placeholder_output_is_never_said_to_have_fallen(team):
    work(team, "ann", -1, 4, input=1000, output=9000)
    work(team, "ann", 0, 4, input=1000, output=2, message={"stop_reason": None})
    comparison = compared(team)
    assert lines(comparison) == [("−$0.90", "Output, which was not fully logged")]
    assert not comparison.causes[0].reason
    assert "“Output” counts only what was logged" in comparison.seat_bridges(7).note


def test_the_median_and_the_bands_are_where_the_docs_put_them(team):
    sizes = [1000 * size for size in (10, 20, 30, 40, 49, 50, 99, 100, 200, 500)]
    team.write("s1.jsonl", *(step(at, input=size) for at, size in enumerate(sizes)))
    breakdown = compared(team).breakdown
    assert breakdown.sizes_of("studio")[1] == (49_000, 200_000)
    assert [part.after.steps for part in breakdown.by("context_size")] == [5, 2, 1, 1, 1]
    assert [(part.name, part.after.steps) for part in breakdown.by("position")] == [("1", 1), ("2-10", 9)]


def test_a_seat_whose_only_call_is_a_compaction_is_no_steady_seat():
    worked = Pair("ann", SeatTotals(1, cost_usd=1), SeatTotals(2, cost_usd=2), Bridge(steps=1))
    compacted = Pair("bob", SeatTotals(), SeatTotals(cost_usd=0.5), Bridge(steps=0.5))
    causes = find_causes([worked, compacted], [], {})
    assert [(cause.cause, cause.usd) for cause in causes] == [("steps", 1), ("stepless", 0.5)]


def test_more_subagents_are_no_change_of_model_and_a_few_placeholders_do_not_hide_longer_output(team):
    explore = {"model": "claude-haiku-4-5", "agentId": "a1", "attributionAgent": "Explore"}
    for week, subagent_steps in ((-1, 1), (0, 4)):
        work(team, "ann", week, 4, **DOLLAR)
        at = MONDAY + timedelta(weeks=week)
        team.write("all.jsonl", *(step(at, f"ann{week}-2", **DOLLAR, **explore) for _ in range(subagent_steps)))
        work(team, "bob", week, 4, output=1000 if week else 2700)
        work(team, "bob", week, 1, output=1, message={"stop_reason": None})
    by_cause = {cause.cause: cause for cause in compared(team).causes}
    assert "models" not in by_cause
    assert by_cause["agents"].evidence == "ann: Explore subagents went from 20% to 50% of steps"
    assert by_cause["output"].label == "More output per step"
