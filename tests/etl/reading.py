"""Runs the reader and the parsers on bytes, with no database."""

import io
import json
from datetime import UTC

from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.load.reader import FileReader, resume
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.runtimes.registry import action_kinds, runtime_of
from seatmeter.etl.runtimes.runtime import TeamRules
from seatmeter.etl.sources.files import Entry, Job

RULES = TeamRules(Shell({action: kind for action, kind in action_kinds({}, {}).items() if action[0] == "$"}), UTC)


def as_bytes(*records):
    return b"".join(r if isinstance(r, bytes) else json.dumps(r).encode() + b"\n" for r in records)


def read(content, path="/projects/-work/s1.jsonl", cuts=()):
    """The evidence and the last read position, for a file that was synced at each of these sizes and then whole."""
    runtime = runtime_of(path)
    evidence, position = Evidence("box", runtime.name), None
    for size in sorted({*cuts, len(content)}):
        file, entry = io.BytesIO(content[:size]), Entry(path, size, size, 1.8e9)
        position = resume(file, Job(entry, position), "box", runtime, 1)
        for _ in FileReader(runtime, position, evidence, RULES).read(file, entry):
            pass
    return evidence, position


def evidence_of(*records):
    return read(as_bytes(*records))[0]


def intake_of(step):
    """Each piece as (length, source, name, detail)."""
    return [(int(chars), *label) for chars, *label in (line.split("\t") for line in step.intake.split("\n") if line)]
