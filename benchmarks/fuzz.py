"""Fuzzes the line parser: `pip install atheris`, then `python -m benchmarks.fuzz CORPUS -max_total_time=600`.

Each input is read as a transcript file. Whatever it yields must fit the columns that it is bound for.
"""

import io
import json
import sys
from datetime import UTC
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["etl"]):
    from seatmeter.etl.classify.kinds import action_kinds
    from seatmeter.etl.reader import ReadPosition, read
    from seatmeter.etl.runtimes.claude_code.parser import Parser
    from seatmeter.etl.sources.local import Entry

from tests.lines import compaction, prompt, seat, step, tool_result

PARSER = Parser("box", [action for action in action_kinds({}, {}) if action[0] == "$"], UTC)
NOTICE = "<task-notification><task-id>a1</task-id><usage><subagent_tokens>9</subagent_tokens></usage>"
SEEDS = [
    step(text="ok", tools=["Agent", "$ cd x && uv run pytest | tail; cat > f <<E\nx\nE\nbash -c 'git push'"]),
    step(usage={"iterations": [{"type": "advisor_message", "input_tokens": 5, "model": "m"}], "speed": "fast"}),
    step(model="<synthetic>", error="rate_limit", text="You've hit your limit · resets Dec 17, 1:30pm (Asia/Tokyo)"),
    step(model="<synthetic>", error="rate_limit", quotaLimits={"rateLimitType": "seven_day", "resetsAt": 1.8e9}),
    prompt(text="From: a@b\nTo: c\n---\nQueue handoff: OpenRig session identity:\n- session: a-b@c"),
    prompt(text=NOTICE, teamName="t", agentName="a"),
    prompt() | {"type": "progress", "data": {"agentId": "a", "message": step(message={"id": "relay"})}},
    prompt() | {"type": "seatmeter-reading", "rate_limits": {"seven_day": {"used_percentage": 5, "resets_at": 1.8e9}}},
    tool_result(result={"agentId": "a1", "totalTokens": 7, "status": "teammate_spawned", "name": "n"}),
    compaction(),
    seat("lead") | {"totalCostUSD": 1.5, "accountUuid": "u"},
]


def read_one(data: bytes) -> None:
    place = ReadPosition("box", "s.jsonl")
    for _ in read(io.BytesIO(data), Entry(place.path, len(data), 0, 0), place, PARSER):
        pass
    assert (place.read_to, place.lines) == (data.rfind(b"\n") + 1, data.count(b"\n"))
    for table, rows in PARSER.take_evidence().tables().items():
        for row in rows:
            assert all(b"\0" not in value.encode() and len(value) < 10**6 for value in row if isinstance(value, str))
            assert table != "sighting" or all(0 <= count < 2**31 for count in row[3:10])


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS):
        (corpus / f"seed-{number}").write_text(json.dumps(seed) + "\n")
    atheris.Setup([*sys.argv, "-timeout=5", f"-artifact_prefix={corpus}/"], read_one)
    atheris.Fuzz()
