"""A format that is no longer understood must not pass for a quiet week."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.etl.reading import as_bytes, read
from tests.lines import MONDAY, call, prompt, step, tool_result
from tests.team import SHARED, needs_shared

PATH = "/projects/-work/10000000-0000-4000-8000-000000000000.jsonl"


def conversation(start):
    turns = [[prompt(at), step(at + 1, tools=[call("Read")]), tool_result(at + 2)] for at in range(start, start + 9, 3)]
    return as_bytes(*(line for turn in turns for line in turn))


def renamed(content, **names):
    for old, new in names.items():
        content = content.replace(json.dumps(old).encode(), json.dumps(new).encode())
    return content


@pytest.mark.parametrize(
    ("names", "drift"),
    [
        ({"input_tokens": "in", "output_tokens": "out"}, "usage"),
        ({"output_tokens": "completion_tokens"}, "usage"),
        ({"cache_read_input_tokens": "hit", "cache_creation_input_tokens": "miss"}, "usage"),
        ({"usage": "metering"}, "usage"),
        ({"assistant": "response", "usage": "metering"}, "steps"),
        ({"assistant": "response", "message": "body"}, "steps"),
        ({"message": "body"}, "steps"),
        ({"assistant": "response"}, None),
        ({"cwd": "folder", "stop_reason": "why"}, None),
    ],
)
def test_a_renaming_is_noted_with_its_span_unless_the_counts_survive_it(names, drift):
    changed = renamed(conversation(100) + conversation(109), **names)
    if "assistant" in names and "message" in names:
        changed = changed.replace(b'"body": {"role"', b'"message": {"role"')
    content = conversation(0) + changed
    _, position = read(content, PATH, cuts=range(0, len(content), 700))
    assert position.drift == drift
    if drift:
        assert MONDAY + timedelta(seconds=100) <= position.drift_from <= MONDAY + timedelta(seconds=102)
        assert position.drift_to >= MONDAY + timedelta(seconds=116)


def test_a_transcript_of_which_nothing_is_understood_is_drift_but_another_log_is_not():
    content = as_bytes(*({"kind": "turn", "n": n} for n in range(20)))
    assert read(content, PATH)[1].drift == "steps"
    assert read(content, "/projects/-work/s1/subagents/workflows/wf_1/journal.jsonl")[1].drift is None


def test_new_kinds_of_line_a_stray_line_without_usage_and_unanswered_prompts_are_no_drift():
    novel = prompt(0) | {"type": "weather", "message": None}
    content = as_bytes(novel, novel, prompt(1), novel, step(2, message={"usage": None}), step(2)) * 20 + as_bytes(
        *map(prompt, range(3, 30))
    )
    assert read(content, PATH)[1].drift is None


@needs_shared
def test_no_real_file_raises_a_false_alarm():
    folders = ("transcripts", "claude-code", "cases", "field-cases")
    paths = [path for folder in folders for path in (SHARED / folder).glob("**/projects/**/*.jsonl*")]
    marked = {path: drift for path in paths if (drift := read(path.read_bytes(), str(path))[1].drift)}
    assert len(paths) > 300 and marked == {path: "empty" for path in paths if not path.stat().st_size}


def stream_output(session):
    """As `claude -p --output-format stream-json` prints it. Its output counts are placeholders."""
    lines = [{"type": "system", "subtype": "init", "cwd": "/work/shop"}]
    for line in (step(1, output=1, tools=[call("Read")]), tool_result(2), step(3, output=1)):
        lines.append({key: line[key] for key in ("type", "timestamp", "message")} | {"parent_tool_use_id": None})
    return [line | {"session_id": session} for line in (*lines, {"type": "result", "subtype": "success"})]


def test_the_saved_output_of_a_script_is_named_and_nothing_is_loaded_from_it(team):
    team.write("s1.jsonl", prompt(0), step(1, output=290))
    path = team.write("out.jsonl", *stream_output("s1"))
    now = datetime.now(UTC).isoformat()
    assert f"{path} is a client's saved output" in team.run("sync", now=now).out
    assert team.sql("select session_id, output_tokens from charge") == [("s1", 290)]
    assert team.sql("select session_id from context") == [("s1",)]
    status = team.json("status", now=now)
    assert status["unseen"] == [] and [note for note in status["notes"] if str(path) in note]
