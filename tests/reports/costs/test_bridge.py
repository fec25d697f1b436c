from dataclasses import astuple
from datetime import UTC, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seatmeter.reports.costs.bridge import BRIDGE_TITLES
from seatmeter.reports.costs.comparison import compare_costs
from seatmeter.reports.periods import week_of
from tests.lines import MONDAY, seat, step
from tests.rounds import rounds

AFTER = week_of(MONDAY, UTC)
BEFORE = AFTER.shifted(-7, UTC)
MODELS = ["claude-opus-4-8", "claude-sonnet-4-6", "claude-haiku-4-5", "house-7"]
TOKENS = st.sampled_from([0, 0, 3, 900, 40_000, 700_000]) | st.integers(0, 900_000)
STEPS = st.lists(
    st.fixed_dictionaries(
        {"session": st.sampled_from(["a", "b", "c"]), "model": st.sampled_from(MODELS), "hour": st.booleans()}
        | dict.fromkeys(["input", "read", "write", "output"], TOKENS)
    ),
    max_size=12,
)


def compare(team, before, after):
    for period, steps in ((BEFORE, before), (AFTER, after)):
        for number, fields in enumerate(steps):
            session = f"{fields.get('session', 'a')}{period.start.day}-{fields.get('run', 0)}"
            given = {key: value for key, value in fields.items() if key != "run"} | {"session": session}
            team.write("all.jsonl", seat(session[0], session), step(period.start + timedelta(seconds=number), **given))
    team.run("sync")
    return compare_costs(team.db, BEFORE, AFTER)


def printed(text):
    return float(text.replace("−", "-").replace("$", "").replace(",", "") or 0)


@settings(max_examples=rounds(20), deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(STEPS, STEPS)
@pytest.mark.slow
def test_on_random_weeks_the_parts_sum_to_the_difference_and_swapping_flips_them(team, before, after):
    team.db.execute("delete from sighting; delete from step")
    forward, backward = compare(team, before, after), compare_costs(team.db, AFTER, BEFORE)
    [whole] = team.sql(
        "select coalesce(sum(case when at < %s then -cost_usd else cost_usd end), 0) as usd from charge", AFTER.start
    )
    assert sum(astuple(forward.team.bridge)) == pytest.approx(whole.usd, abs=1e-6)
    swapped = {pair.name: pair.bridge for pair in backward.seats}
    for pair in forward.seats:
        difference = pair.after.cost_usd - pair.before.cost_usd
        assert sum(astuple(pair.bridge)) == pytest.approx(difference, abs=1e-6)
        assert astuple(swapped[pair.name]) == pytest.approx([-part for part in astuple(pair.bridge)], abs=1e-6)
        if pair.status:
            assert pair.bridge.steps == pytest.approx(difference)
    assert sum(cause.usd for cause in forward.causes) == pytest.approx(whole.usd, abs=1e-6)
    start, *causes, end = (printed(bar.amount) for bar in forward.waterfall())
    assert start + sum(causes) == pytest.approx(end, abs=1e-9)
    table = forward.seat_bridges(8)
    for _, *cells, in_all in [*table.rows, table.total]:
        assert sum(map(printed, cells)) == pytest.approx(printed(in_all), abs=1e-9)


def week(runs=1, history=100_000, lost=0, new=0, output=500, model="claude-opus-4-8", hour=True, **more):
    """Two models in one seat, so that a change to one of them also moves the seat's blended rate."""
    main = {"model": model, "output": output, "hour": hour, "input": 5 + new, **more}
    return [
        fields | {"run": f"{run}{part}"}
        for run in range(runs)
        for part, fields in (
            ("m", {**main, "read": history, "write": 2000}),
            ("m", {**main, "read": history + 2000 - lost, "write": 2000 + lost}),
            ("h", {"model": "claude-haiku-4-5", "read": 30_000, "write": 900, "input": 50, "hour": False}),
        )
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"runs": 3}, "steps"),
        ({"history": 400_000}, "context"),
        ({"lost": 80_000}, "rebuilds"),
        ({"new": 7000}, "new_input"),
        ({"output": 4000}, "output"),
        ({"model": "claude-sonnet-4-6"}, "rates"),
        ({"hour": False}, "rates"),
        ({"usage": {"speed": "fast"}}, "rates"),
    ],
)
def test_where_one_thing_changed_its_cause_gets_the_whole_difference(team, change, cause):
    pair = compare(team, week(), week(**change)).team
    difference = pair.after.cost_usd - pair.before.cost_usd
    assert abs(difference) > 0.01
    assert vars(pair.bridge) == pytest.approx(dict.fromkeys(BRIDGE_TITLES, 0) | {cause: difference}, abs=1e-9)


def test_a_new_list_price_goes_to_rates(team):
    team.settings('[prices."claude-opus-4-8"]\nfrom = 2026-12-14\ninput = 4\noutput = 20\ncache_read = 0.2')
    pair = compare(team, week(lost=5000), week(lost=5000)).team
    assert pair.bridge.rates == pytest.approx(pair.after.cost_usd - pair.before.cost_usd)
    assert pair.bridge.rates < -0.05
