"""Whatever happens to the files between syncs, the figures are those of the records that a sync saw."""

import itertools
import json
import shutil
from collections import defaultdict

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from seatmeter.etl.transform.derive import derive, mark_everything
from tests.lines import compaction, prompt, seat, step
from tests.rounds import rounds
from tests.team import Team

SESSIONS = ("s1", "s2", "s3")
NAMES = st.sampled_from(["a.jsonl", "b.jsonl", "deep/c.jsonl"])
RECORDS = st.tuples(
    st.sampled_from(["step", "step", "step", "grow", "fork", "human", "watchdog", "compaction", "seat"]),
    st.sampled_from(SESSIONS),
    st.sampled_from([0, 5000, 20_000]),
    st.sampled_from([0, 5000, 20_000]),
)


def model(records):
    """Each step's seat, trigger, idleness, output and rebuilt tokens, worked out the slow and plain way."""
    sightings, timelines, seats = defaultdict(list), defaultdict(dict), defaultdict(set)
    for record in records:
        if record["type"] == "agent-setting":
            seats[record["sessionId"]].add(record["agentSetting"])
        elif record["type"] == "assistant":
            sightings[record["message"]["id"]].append(record)
        else:
            timelines[record["sessionId"]][record["timestamp"]] = record
    for seen in sightings.values():
        for record in seen:
            timelines[record["sessionId"]][record["timestamp"]] = record

    figures = {}
    for session, timeline in timelines.items():
        trigger, cached = "unknown", 0
        for _, record in sorted(timeline.items()):
            if record["type"] == "system":
                cached = 0
            elif record["type"] == "user":
                trigger = "watchdog" if "keepalive" in record["message"]["content"] else "human"
            else:
                id, usage = record["message"]["id"], record["message"]["usage"]
                read = usage["cache_read_input_tokens"]
                size = read + usage["cache_creation_input_tokens"]
                lost, cached = max(min(cached, size) - read, 0), size
                if min(sightings[id], key=lambda seen: "forkedFrom" in seen)["sessionId"] == session:
                    output = max(seen["message"]["usage"]["output_tokens"] for seen in sightings[id])
                    figures[id] = min(seats[session], default="studio"), trigger, trigger == "watchdog", output, lost
    return figures


class Files(RuleBasedStateMachine):
    def __init__(self, server, folder):
        super().__init__()
        self.team = Team(server, folder)
        self.root = self.team.claude / "projects" / "-work"
        (self.root / "deep").mkdir(parents=True)
        self.clock = itertools.count()
        self.written, self.seen, self.steps = set(), set(), []
        self.unwritten = defaultdict(bytes)

    def teardown(self):
        try:
            self.sync()
            before = self.team.sql("select * from step order by step_key")
            self.team.db.execute("truncate step, context")
            mark_everything(self.team.db, steps=True)
            derive(self.team.db, self.team.conninfo)
            assert self.team.sql("select * from step order by step_key") == before
        finally:
            self.team.__exit__()

    def lines(self, wanted):
        lines = [json.dumps(self.record(*each)).encode() for each in wanted]
        self.written.update(lines)
        return b"".join(line + b"\n" for line in lines)

    def record(self, kind, session, read, write):
        at = next(self.clock)
        if kind in ("grow", "fork") and self.steps:
            earlier = self.steps[(read + write) // 5000 % len(self.steps)]
            if kind == "grow":
                return step(**earlier, output=100 + at)
            copier = SESSIONS[SESSIONS.index(earlier["session"]) - 1]
            return step(**earlier | {"session": copier}, forkedFrom={"sessionId": earlier["session"]})
        if kind in ("human", "watchdog"):
            return prompt(at, session, "Go on" if kind == "human" else "Workflow keepalive:")
        if kind in ("compaction", "seat"):
            return compaction(at, session) if kind == "compaction" else seat(f"seat-{read}", session)
        self.steps.append({"at": at, "session": session, "id": f"x{at}", "read": read, "write": write})
        return step(**self.steps[-1])

    @rule(name=NAMES, wanted=st.lists(RECORDS, min_size=1, max_size=6), cut=st.none() | st.floats(0, 1))
    def append(self, name, wanted, cut):
        content = self.unwritten.pop(name, b"") + self.lines(wanted)
        end = len(content) if cut is None else int(cut * len(content))
        self.unwritten[name] = content[end:]
        self.team.write(name, content[:end])

    @rule(name=NAMES, wanted=st.lists(RECORDS, max_size=6))
    def rewrite(self, name, wanted):
        (self.root / name).write_bytes(self.lines(wanted))

    @precondition(lambda self: self.written)
    @rule(name=NAMES, other=NAMES, how=st.sampled_from(["truncate", "rename", "copy", "delete"]), keep=st.floats(0, 1))
    def disturb(self, name, other, how, keep):
        path = self.root / name
        if not path.exists():
            return
        # Otherwise the rest of one torn line could finish another, into a record that nobody wrote.
        self.unwritten.clear()
        if how == "truncate":
            path.write_bytes(path.read_bytes()[: int(keep * path.stat().st_size)])
        elif how == "delete":
            path.unlink()
        elif other != name:
            (shutil.move if how == "rename" else shutil.copy2)(path, self.root / other)

    @rule()
    def sync(self):
        on_disk = [path.read_bytes() for path in self.root.rglob("*.jsonl")]
        self.seen |= {line for line in self.written if any(line in content for content in on_disk)}
        self.team.run("sync")
        rows = self.team.sql("select message_id, seat, trigger, idle, output_tokens, rebuilt_tokens from charge")
        assert len({row[0] for row in rows}) == len(rows)
        assert {row[0]: tuple(row[1:]) for row in rows} == model(map(json.loads, self.seen))


@pytest.mark.slow
def test_the_figures_match_a_simple_model_and_deriving_again_changes_nothing(server, tmp_path_factory):
    run_state_machine_as_test(
        lambda: Files(server, tmp_path_factory.mktemp("files")),
        settings=settings(
            max_examples=rounds(10),
            stateful_step_count=25,
            deadline=None,
            suppress_health_check=list(HealthCheck),
            phases=[Phase.generate],
        ),
    )
