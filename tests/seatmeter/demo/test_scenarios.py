import json
from datetime import UTC, datetime, timedelta

import pytest

from seatmeter.demo import TrueTotals
from tests.scenarios import write_fan_out, write_tasks, write_team_example

START = datetime(2026, 12, 14, 9, tzinfo=UTC)


def test_the_team_example_has_its_exact_totals(tmp_path):
    truth = write_team_example(tmp_path, start=START)
    assert truth.total == TrueTotals(4381, 0, 2_260_000_000, 25_700_000, 5_000_000)
    assert len(truth.by_seat_week) == 8
    assert truth.by_seat_week["ops-coordinator", START.date()].cache_read_tokens == 610_200_000
    assert all(step.one_hour_cache and 0 < step.cache_read_tokens < 1_000_000 for step in truth.steps)
    assert timedelta(hours=35) < truth.steps[-1].time - START < timedelta(hours=36)
    assert truth.rebuilds == 0


@pytest.mark.parametrize("with_files", [True, False])
def test_the_fan_outs_parent_reports_the_examples_tokens(tmp_path, with_files):
    truth = write_fan_out(tmp_path, start=START, with_files=with_files)
    (parent,) = tmp_path.glob("studio/projects/*/*.jsonl")
    lines = map(json.loads, parent.read_text().splitlines())
    *five, explore = [line["toolUseResult"]["totalTokens"] for line in lines if "toolUseResult" in line]
    assert (len(five), sum(five), explore) == (5, 171_542, 16_080)
    assert [path.stat().st_size > 0 for path in tmp_path.rglob("agent-*.jsonl")] == [with_files] * 6
    boots = [step for step in truth.steps if step.input_tokens + step.cache_write_tokens == 31_484]
    assert (len(boots), truth.reported_only_runs) == ((5, 0) if with_files else (0, 6))


def test_fresh_and_carried_tasks_differ_only_in_their_history(tmp_path):
    carried = write_tasks(tmp_path / "a", start=START, tasks=25, fresh=False, seed=3)
    fresh = write_tasks(tmp_path / "b", start=START, tasks=25, fresh=True, seed=3)
    assert [(s.time, s.output_tokens) for s in carried.steps] == [(s.time, s.output_tokens) for s in fresh.steps]
    assert [len(list((tmp_path / name).rglob("*.jsonl"))) for name in "ab"] == [1, 25]
    assert carried.total.cache_read_tokens > 4 * fresh.total.cache_read_tokens
    assert carried.rebuilds == fresh.rebuilds == 0
