"""Damaged, huge and hostile rollouts, and the promise that no conversation text is stored."""

import json
import re
from contextlib import suppress

import pytest
import zstandard
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from seatmeter.etl.load import compressed, reader
from tests.etl.fuzzing import check_any_bytes
from tests.etl.reading import read
from tests.rollouts import Rollout, uuid7
from tests.team import Team

MARKER = "PLANTED"


def busy_thread(text="Go."):
    """A thread with every kind of line that the parser reads, and `text` wherever a conversation can be."""
    remote = f"https://me:{text}@git.example.com/acme/shop.git?token={text}"
    thread = Rollout(base_instructions={"text": text}, git={"branch": "main", "repository_url": remote})
    thread.item("additional_tools", tools=[{"name": "exec", "description": text}]).message("developer", text)
    thread.turn(f"OpenRig session identity:\n- session: dev-impl@shop\n{text}")
    thread.message("user", f"<skill>\n<name>ship-it</name>{text}").item("reasoning", content=[{"text": text}])
    thread.call("exec_command", f"[main 1a2b3c4] {text}", cmd=f"{text} -x; git commit -m '{text}'; cat {text}.py")
    window = {"used_percent": 100, "window_minutes": 10080, "resets_in_seconds": 9000}
    thread.usage(limits={"limit_id": "codex", "primary": window})
    thread.call(
        "exec", text, script=f'tools.{text}(1); tools.apply_patch("tools.mcp__{text}__x()"); ({{cmd: "{text}"}})'
    )
    usage = {"input_tokens": 11_000, "output_tokens": 5}
    thread.line("token_usage_record", thread_id=thread.id, response_id="resp_1", usage=usage)
    thread.event("item_completed", item={"type": "SubAgentActivity", "kind": "started", "agent_thread_id": uuid7(9)})
    thread.line("inter_agent_communication_metadata", trigger_turn=True).item("agent_message", content=[{"text": text}])
    thread.line("compacted", message=text, replacement_history=[{"role": "user", "content": [{"text": text}]}])
    thread.answer(12_000, text=text)
    thread.event("task_complete", error={"message": text, "codex_error_info": "usage_limit_exceeded"})
    # The file ends in mid-response, so that the stored state holds as much as it ever does.
    thread.turn(text).message("assistant", text).call("exec_command", "Process running with session ID 1", cmd=text)
    return thread.item("function_call", name="spawn_agent", call_id="open", arguments=json.dumps({"message": text}))


def dump(team):
    tables = team.sql("select tablename from pg_tables where schemaname = 'seatmeter'")
    return "".join(str(team.sql(f"select t::text from {table} as t")) for (table,) in tables)


def test_no_conversation_text_or_credential_is_stored_or_shown(team):
    busy_thread(MARKER).write(team.codex)
    shown = team.run("sync").out + team.run("steps", "--format", "json").out
    stored = dump(team)
    assert "dev-impl@shop" in stored and "acme/shop" in stored
    assert MARKER not in stored + shown


def test_a_private_folders_thread_counts_under_no_name(team):
    busy_thread().write(team.codex)
    team.settings('[machines.studio]\nprivate = ["/work/*"]')
    team.run("sync")
    assert team.json("usage")["total"]["steps"] == 3
    assert not re.findall(r"dev-impl|acme|/work/shop|ship-it|branch\W+main", dump(team))


READING = json.dumps(Rollout().usage().lines[-1]).encode()
LOST = {
    "text": b"not json",
    "half a record": READING[:150],
    "deep nesting": b'{"payload":' * 100_000,
    "a negative count": READING.replace(b"10000", b"-5"),
    "a huge count": READING.replace(b"10000", b"9" * 30),
    "a time far ahead": READING.replace(b"2026", b"9999"),
    "a payload of another shape": b'{"timestamp": "2026-12-14T09:00:00Z", "type": "event_msg", "payload": 7}',
}


@pytest.mark.parametrize("bad", LOST.values(), ids=LOST)
def test_a_bad_line_costs_only_itself(bad):
    lines = Rollout().turn().answer(7000).answer(8000).content().splitlines()
    evidence, position = read(b"\n".join([*lines[:-2], bad, *lines[-2:], b""]), "rollout-x.jsonl")
    assert [step.prompt_tokens for step in evidence.sightings] == [7000, 8000]
    assert (position.skipped_lines, position.first_skipped_line) == (1, len(lines) - 1)


def test_whole_records_count_after_damage_on_their_line_and_with_fields_of_other_shapes():
    thread = Rollout(git=7).turn("cut \ud83d").answer(7000).answer(8000, limits={"primary": {"used_percent": "full"}})
    *lines, last = thread.content().splitlines()
    evidence, _ = read(b"\n".join([*lines, READING[:150] + b"\0\0" + last, b""]), thread.name)
    assert [step.prompt_tokens for step in evidence.sightings] == [7000, 8000]


def test_a_fork_whose_opening_line_is_damaged_still_leaves_out_its_replay():
    parent, fork = Rollout().turn().answer(7000), Rollout(100, forked_from_id=uuid7(0)).turn().answer(8000)
    opening, _, own = fork.content().partition(b"\n")
    evidence, _ = read(opening[:60] + b"\n" + parent.content() + own, fork.name)
    assert [step.prompt_tokens for step in evidence.sightings] == [8000] and list(evidence.contexts) == [(fork.id, "")]


def test_a_huge_line_is_read_and_one_past_the_limit_is_skipped(monkeypatch):
    monkeypatch.setattr(reader, "LINE_LIMIT", 6 << 20)
    thread = Rollout().turn().call("exec_command", "x" * (5 << 20), cmd="ls").usage()
    evidence, position = read(thread.call("exec", "x" * (7 << 20), script="1").usage().content(), thread.name)
    assert (len(evidence.sightings), position.oversized_lines) == (2, 1)


def test_a_thread_with_endless_open_calls_keeps_a_small_state():
    thread = Rollout().turn()
    for number in range(3000):
        thread.item("function_call", name=f"tool_{number}", call_id=f"a{number}").call(f"other_{number}")
    assert len(read(thread.content(), thread.name)[1].state) < 40_000


def test_a_compressed_file_that_is_a_bomb_or_is_damaged_is_named_and_costs_only_itself(team, monkeypatch):
    monkeypatch.setattr(compressed, "ALWAYS_ALLOWED", 1 << 20)
    good, bomb, damaged = (Rollout(at).turn().answer() for at in (0, 100, 200))
    for thread in (good, bomb, damaged):
        thread.name += ".zst"
    good.write(team.codex, zstandard.compress(good.content()))
    bomb.write(team.codex, zstandard.compress(b"\0" * (64 << 20)))
    damaged.write(team.codex, b"no zstd")
    result = team.run("sync", status=None)
    assert bomb.id in result.out and "times its size" in " ".join(result.out.split()) and damaged.id in result.out
    assert team.json("usage")["total"]["steps"] == 1


def places(value):
    for key, child in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield value, key
        yield from places(child)


ODD = st.sampled_from(
    [None, True, -1, 10**30, 1e308, "", "\0\ud800\t\n,", "x" * 5000, [], [[]], {}, "0001-01-01T00:00:00Z"]
)


@settings(max_examples=150, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 999), ODD), max_size=12), st.randoms())
def test_any_field_of_any_shape_in_any_order_gives_rows_that_fit_their_columns(changes, random):
    thread = busy_thread()
    spots = [spot for line in thread.lines for spot in places(line)]
    for index, value in changes:
        holder, key = spots[index % len(spots)]
        holder[key] = value
    if len(changes) % 3 == 0:
        random.shuffle(thread.lines)
    check_any_bytes(thread.content())


class CodexHome(RuleBasedStateMachine):
    """Threads grow, fork, are archived, compressed and copied between syncs. Every step has a size of its own."""

    def __init__(self, server, folder):
        super().__init__()
        self.team = Team(server, folder)
        self.threads, self.paths, self.sizes, self.clock = [], {}, {}, 0
        self.start(Rollout())

    def start(self, thread):
        self.threads.append(thread)
        self.paths[thread.id] = thread.write(self.team.codex)

    def pick(self, index):
        self.clock += 100
        thread = self.threads[index % len(self.threads)]
        thread.at = self.clock
        return thread

    @rule(index=st.integers(0, 9), as_record=st.booleans(), repeats=st.booleans(), missing=st.integers(0, 600))
    def work(self, index, as_record, repeats, missing):
        thread, size = self.pick(index), 10_000 + len(self.sizes)
        earlier = [line for line in thread.lines if line["payload"].get("type") == "token_count"][-1:]
        thread.turn()
        for line in earlier * repeats:
            thread.event("token_count", info=line["payload"]["info"])
        thread.message("assistant", "Done.")
        if as_record:
            usage = {"input_tokens": size, "cached_input_tokens": 0, "output_tokens": 100}
            thread.line("token_usage_record", thread_id=thread.id, response_id=f"resp_{size}", usage=usage)
        content = thread.usage(size).content()
        self.sizes[size] = thread.id
        self.paths[thread.id].write_bytes(content[: len(content) - missing])

    @rule(index=st.integers(0, 9))
    def fork(self, index):
        parent = self.pick(index)
        fork = Rollout(self.clock, forked_from_id=parent.id)
        fork.lines += [line | {"timestamp": fork.lines[0]["timestamp"]} for line in parent.lines]
        fork.total = parent.total
        self.start(fork)

    @rule(index=st.integers(0, 9), how=st.sampled_from(["archive", "copy", "compress"]))
    def move(self, index, how):
        thread = self.pick(index)
        path, archived = self.paths[thread.id], self.team.codex / "archived_sessions" / thread.name
        content = thread.content()
        if how == "compress":
            path.with_suffix(".jsonl.zst").write_bytes(zstandard.compress(content))
        if how != "copy":
            with suppress(FileNotFoundError):
                path.unlink()
        if how != "compress":
            archived.parent.mkdir(exist_ok=True)
            archived.write_bytes(content)
            self.paths[thread.id] = archived

    @rule()
    def sync(self):
        assert self.synced_steps().items() <= self.sizes.items()

    def synced_steps(self):
        self.team.run("sync")
        rows = self.team.sql("select context_tokens, session_id from charge")
        assert len(dict(rows)) == len(rows)
        return dict(rows)

    def teardown(self):
        with self.team:
            for thread in self.threads:
                self.paths[thread.id].write_bytes(thread.content())
            assert self.synced_steps() == self.sizes


def test_every_step_counts_once_whatever_happens_to_the_files_between_syncs(server, tmp_path_factory):
    run_state_machine_as_test(
        lambda: CodexHome(server, tmp_path_factory.mktemp("codex")),
        settings=settings(
            max_examples=4,
            stateful_step_count=18,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
