import io
import json
import os

import pytest
import zstandard
from hypothesis import given, settings
from hypothesis import strategies as st

from seatmeter.etl.load import reader
from seatmeter.etl.load.compressed import unpacked
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.tables import EVIDENCE
from seatmeter.etl.runtimes.claude_code.records import RECORDS
from seatmeter.etl.runtimes.salvage import ShortenedLine
from seatmeter.etl.sources.local import LocalSource
from tests.etl.fuzzing import SEEDS, check_any_bytes
from tests.etl.reading import read
from tests.lines import prompt, seat, step
from tests.rollouts import Rollout


def line(record):
    return json.dumps(record).encode()


def loaded(team):
    out = team.run("sync").out
    skipped = team.sql("select coalesce(sum(skipped_lines), 0) as lines from damaged_file")[0].lines
    return team.json("usage")["total"]["steps"], skipped, out


WIDE = "".join(chr(0x20000 + n * n % 40_000) for n in range(400))
KEPT = {
    "a BOM": b"\xef\xbb\xbf" + line(step()),
    "CRLF and a blank line": line(step()) + b"\r\n\r",
    "usage on a line of no known type": line(step() | {"type": None}),
    "counts as text and as a float": line(step(input="7", output=7.0)),
    "long names of wide characters": line(step(cwd=WIDE, gitBranch=WIDE, model=WIDE, effort=WIDE)),
    "a lone surrogate": line(step(text="cut \ud83d", cwd="/a\udc00\x00b")),
    "bytes that are no UTF-8": line(step(text="@")).replace(b"@", b"\xff\xfe"),
    "fields of other shapes": line(step(toolUseResult=7, origin="x", effort={"a": 1}, data=[1], isMeta="maybe")),
    "content of another shape": line(step(message={"content": ["plain", {"name": "Bash", "input": "ls"}]})),
    "null for every field that can be": line(
        step(usage={"cache_creation": None, "iterations": None}, message={"content": None, "id": None}, cwd=None)
        | {"sessionId": None}
    ),
}
LOST = {
    "text": b"not json",
    "a number": b"7",
    "half a record": line(step())[:90],
    "deep nesting": b'{"a":' * 100_000,
    "deep nesting that closes": b'{"type":"user","a":' + b"[" * 100_000 + b"]" * 100_000 + b"}",
    "a negative count": line(step(input=-5)),
    "a huge count": line(step(output=10**30)),
    "a time before Claude Code": line(step("0001-01-01T00:00:00+14:00")),
    "a time far ahead": line(step("9999-12-31T23:59:59-14:00")),
    "no time": line(step() | {"timestamp": None}),
    "a message of another shape": line(step() | {"message": "hello"}),
}


@pytest.mark.parametrize("odd", KEPT.values(), ids=KEPT)
def test_an_odd_but_whole_record_is_kept(team, odd):
    team.write("s1.jsonl", odd + b"\n", step(5))
    assert loaded(team)[:2] == (2, 0)


@pytest.mark.parametrize("bad", LOST.values(), ids=LOST)
def test_a_bad_line_costs_only_itself_and_is_named(team, bad):
    team.write("s1.jsonl", step(0), bad + b"\n", step(5))
    steps, skipped, out = loaded(team)
    assert (steps, skipped) == (2, 1)
    assert "s1.jsonl:2" in out


@settings(max_examples=200, deadline=None)
@given(st.data())
def test_whole_records_are_recovered_around_a_record_torn_at_any_byte(data):
    nested = line(prompt(0) | {"type": "progress", "data": {"agentId": "a", "message": {"type": "assistant"}}})
    torn = nested[: data.draw(st.integers(1, len(nested) - 1))] + b"\0" * data.draw(st.integers(0, 3))
    records, lost = RECORDS.recover(line(step(0, "first")) + torn + line(step(1, "last")) + b"\n")
    assert ([record.sessionId for record in records], lost) == (["first", "last"], True)


@pytest.mark.parametrize("filler", ["x", "\\", "é\n", '"', "😀"])
def test_a_huge_string_is_shortened_and_its_record_survives(filler):
    whole, shortened = line(step(text=filler * 300_000, output=77)), ShortenedLine()
    for start in range(0, len(whole), 100_001):
        shortened.extend(whole[start : start + 100_001])
    short = shortened.text()
    [record], lost = RECORDS.recover(short)
    assert len(short) < 80_000 and not lost and record.message.usage.output_tokens == 77


def test_a_line_past_the_limit_is_skipped_and_named_and_one_below_it_is_read(team, monkeypatch):
    monkeypatch.setattr(reader, "LINE_LIMIT", 6 << 20)
    team.write("s1.jsonl", step(0, text="x" * (5 << 20)), step(1, text="x" * (7 << 20)), step(2))
    steps, skipped, out = loaded(team)
    assert (steps, skipped) == (2, 1)
    assert "over 256 MB" in out


def test_a_record_after_a_huge_run_of_nul_bytes_is_kept():
    evidence, position = read(b"\0" * (40 << 20) + line(step()) + b"\n")
    assert (len(evidence.sightings), position.skipped_lines) == (1, 1)


@pytest.mark.parametrize(("cut", "steps"), [(None, 2), (-5, 1)])
def test_every_frame_of_a_compressed_file_is_read_and_one_that_is_cut_short_is_torn(cut, steps):
    rollout = Rollout().turn().answer()
    first = rollout.content()
    packed = zstandard.compress(first) + zstandard.compress(rollout.turn().answer().content()[len(first) :])
    evidence, position = read(packed[:cut], "/sessions/rollout-x.jsonl.zst")
    assert (len(evidence.sightings), position.ends_torn) == (steps, bool(cut))


def test_a_file_that_unpacks_to_far_too_much_is_refused_before_any_of_it_is_read():
    text = unpacked(io.BytesIO(zstandard.compress(b"x\n" * (40 << 20))), "x.zst")
    with pytest.raises(OSError, match="over 1000 times its size"):
        text.readline()


def test_a_last_line_counts_once_when_whole_and_is_not_damage_while_it_is_written(team):
    record = line(step(message={"id": "relay"}))
    for part, steps in ((record[:50], 0), (record[50:], 1), (b"\n", 1)):
        team.write("s1.jsonl", part)
        assert loaded(team)[:2] == (steps, 0)


def test_a_torn_last_line_is_counted_once_the_file_has_lain_still(team):
    os.utime(team.write("s1.jsonl", step(), line(step())[:50]), (1.7e9, 1.7e9))
    assert loaded(team)[:2] == (1, 1)


def test_an_unreadable_file_and_a_missing_folder_cost_only_themselves(team, monkeypatch):
    team.write("good.jsonl", seat("lead"), step())
    team.write("locked.jsonl", step(1))
    opened = LocalSource.open
    # Root can read any file, so the refusal has to be made here.
    monkeypatch.setattr(LocalSource, "open", lambda self, path: opened(self, "/" if "locked" in path else path))
    team.settings(machines={"studio": team.claude / "projects", "gone": team.folder / "nowhere"})
    result = team.run("sync", status=3)
    assert "locked.jsonl" in result.out and "gone: there is no folder" in result.err
    assert team.json("usage")["total"]["steps"] == 1
    monkeypatch.undo()
    team.run("sync", status=3)
    assert team.json("usage")["total"]["steps"] == 2


def test_a_file_name_that_is_no_utf8_is_loaded_once(team):
    team.write(os.fsdecode(b"caf\xe9.jsonl"), step() | {"sessionId": None})
    assert loaded(team)[0] == 1
    assert "nothing new" in team.run("sync").out


def test_a_file_that_is_often_rewritten_does_not_pile_up_evidence(team):
    path = team.write("s1.jsonl", prompt(0), step(1))
    for _ in range(3):
        path.write_bytes(path.read_bytes())
        team.run("sync")
    assert team.sql("select (select count(*) from sighting), (select count(*) from event) as events") == [(1, 1)]


def test_only_the_new_bytes_of_a_file_are_read(team):
    team.write("s1.jsonl", step(0))
    team.run("sync")
    team.write("s1.jsonl", added := line(step(1)) + b"\n")
    assert f"read {len(added)} bytes in 1 file" in team.run("sync").out
    assert team.sql("select count(*) from sighting") == [(2,)]


@settings(max_examples=60, deadline=None)
@given(st.sampled_from(SEEDS), st.sampled_from(SEEDS), st.floats(0, 1), st.binary(max_size=3))
def test_spliced_lines_give_rows_that_fit_their_columns(first, second, where, junk):
    cut = int(where * len(first))
    check_any_bytes(first[:cut] + junk + first[cut:] + second)


def test_the_evidence_that_a_rewritten_file_may_repeat_is_found_through_an_index(team):
    """Otherwise each file that is read again would cost a scan of all history."""
    indexes = "\n".join(row.indexdef for row in team.sql("select indexdef from pg_indexes"))
    for table in Evidence("box", "claude_code").tables():
        assert (
            f".{table.name} USING btree ({', '.join(next(t.lookup for t in EVIDENCE if t.name == table.name))})\n"
            in indexes + "\n"
        )
