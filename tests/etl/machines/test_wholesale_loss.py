"""Work that is lost on every line must not read as a saving."""

import re

import pytest

from tests.etl.reading import as_bytes, read
from tests.lines import prompt, step
from tests.rollouts import Rollout

PATH = "/projects/-work/10000000-0000-4000-8000-000000000000.jsonl"
CONTENT = as_bytes(*(line for at in range(0, 24, 2) for line in (prompt(at), step(at + 1))))


@pytest.mark.parametrize(("old", "new"), [(rb'"timestamp"', rb'"time"'), (rb'("output_tokens": )(\d+)', rb"\1[\2]")])
def test_a_file_whose_steps_are_all_damaged_is_not_understood(old, new):
    thread = Rollout()
    for _ in range(12):
        thread.turn().answer()
    for content, path in (CONTENT, PATH), (thread.content(), thread.name):
        assert read(content, path)[1].drift is None
        assert read(re.sub(old, new, content), path)[1].drift


@pytest.mark.parametrize(("input_tokens", "drift"), [(3, "usage"), (30_000, None)])
def test_missing_cache_counts_are_drift_unless_the_input_holds_the_whole_prompt(input_tokens, drift):
    line = step(0, message={"usage": {"input_tokens": input_tokens, "output_tokens": 50}, "stop_reason": "end_turn"})
    assert read(as_bytes(line), PATH)[1].drift == drift


def test_a_run_of_torn_lines_is_only_damage():
    content = as_bytes(prompt(0), step(1)) + b'{"type": "assistant", "message": {"id\n' * 15
    position = read(content + as_bytes(step(2)), PATH)[1]
    assert (position.skipped_lines, position.drift) == (15, None)
