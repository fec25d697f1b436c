"""The two clients that log each response whole, and share the code that makes evidence of it."""

import json
import os
import shutil
import sqlite3
from collections import defaultdict
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import Walk
from tests.conversations import SESSIONS, OpencodeSession, PiSession
from tests.etl.reading import intake_of, read
from tests.lines import MONDAY, step
from tests.team import SHARED, needs_shared

REAL = SHARED / "runtimes"
HOMES = ["pi", "pi/cache-warm", "pi/under-openrig", "opencode"]
COUNTS = ["steps", "input", "cache_read", "cache_write", "output", "cache_write_1h"]
TOTALS = """
select model, array[
    sum(steps), sum(input_tokens), sum(cache_read_tokens), sum(cache_write_tokens), sum(output_tokens),
    sum(cache_write_1h_tokens)
]
from charge where machine = %s group by model
"""
both = pytest.mark.parametrize("session", SESSIONS)


def home_of(machine):
    return Path(machine.env["HOME"])


def copy_home(name, target):
    for folder in (REAL / name).glob(".*"):
        shutil.copytree(folder, target / folder.name, dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder, _, _ in os.walk(target):
        os.chmod(folder, 0o755)


def read_written(session):
    with LocalSource().open(
        path := str(session.write().path / (session.id * isinstance(session, OpencodeSession)))
    ) as file:
        return read(file.read(), path)


@needs_shared
def test_the_real_files_give_their_totals_when_they_grow_piece_by_piece_and_are_copied(team):
    team.settings(machines={name.replace("/", "-"): team.folder / name.replace("/", "-") for name in HOMES})
    for share in (0.3, 0.7, 1):
        for name in HOMES:
            copy_home(name, target := team.folder / name.replace("/", "-"))
            for path in target.rglob("*.jsonl"):
                os.truncate(path, int(path.stat().st_size * share))
            for path in target.rglob("*.db"):
                with closing(sqlite3.connect(path)) as db, db:
                    db.execute("delete from message where rowid > (select max(rowid) from message) * ?", [share])
        team.run("sync")
    for name in HOMES:
        copy_home(name, team.folder / name.replace("/", "-") / "backup")
    team.run("sync")

    for name in HOMES:
        expected = json.loads((REAL / name / "expected.json").read_text())["in_the_files"]["by_model"]
        # opencode does not tell the hour's cache writes apart.
        silent = {"cache_write_1h": 0} if name == "opencode" else {}
        wanted = {model: [(counts | silent)[count] for count in COUNTS] for model, counts in expected.items()}
        assert dict(team.sql(TOTALS, name.replace("/", "-"))) == wanted
    assert team.sql("select path from transcript_file where drift is not null or skipped_lines > 0") == []
    assert team.sql("select sum(unpriced_steps) from charge") == [(0,)]

    seated = "select seat, trigger, queue_item from charge where machine = 'pi-under-openrig' order by at"
    calls = json.loads((REAL / "pi/under-openrig/expected.json").read_text())["calls"]
    assert team.sql(seated) == [(call["seat"], call["trigger"], call["item"]) for call in calls]
    for machine, agent in (("pi", "scout"), ("opencode", "explore")):
        kinds = "select kind from charge where machine = %s and agent_type = 'main' order by at limit 8"
        assert " ".join(kind for [kind] in team.sql(kinds, machine)) == "read read edit edit shell ship answer delegate"
        agents = "select agent_type, steps from context where machine = %s and is_subagent and steps > 0"
        assert team.sql(agents, machine) == [(agent, 2)]
        # A fork keeps only what it added.
        mains = "select steps from context where machine = %s and not is_subagent order by steps"
        assert [steps for [steps] in team.sql(mains, machine)] == {"pi": [1, 2, 18], "opencode": [1, 2, 17]}[machine]
    assert team.sql("select branch, count(*) from work_event group by 1, identity") == [("fix-cart", 2)] * 2


@needs_shared
def test_a_real_session_gives_the_same_evidence_wherever_it_is_cut_and_a_forks_copies_are_marked():
    source, homes = LocalSource(), defaultdict(set)
    paths = [entry.path for batch in source.transcripts(Walk([str(REAL)])) for entry in batch]
    assert len(paths) == 10
    for path in paths:
        with source.open(path) as file:
            content = file.read()
        whole, cut = (read(content, path, cuts)[0] for cuts in ((), range(1, len(content), 499)))
        assert [set(map(repr, t.rows)) for t in cut.tables()] == [set(map(repr, t.rows)) for t in whole.tables()]
        for sighting in whole.sightings:
            homes[sighting.step_key] |= set() if sighting.remoteness % 2 else {path}
    assert set(map(len, homes.values())) == {1}


@pytest.mark.parametrize("is_pushed", [False, True], ids=["local", "pushed"])
def test_both_are_found_with_no_settings_and_nothing_else_in_their_folders_is_read(team, request, is_pushed):
    machine = request.getfixturevalue("laptop") if is_pushed else team
    home = machine.env["HOME"] = str(team.folder / "elsewhere")
    told = "From: dev-lead@shop\nTo: doc-writer@site\n---\nQueue handoff: check your queue."
    for session in SESSIONS:
        session(home, session.__name__).prompt(told).step(read=len(session.__name__)).compact().step().write()
    seated = PiSession(home, "seated", at=100).name("qa-tester@shop").prompt().step()
    seated.line("usage", model="claude-opus-4-8", usage=seated.usage())
    seated.path = Path(home, ".openrig/state/pi/qa-tester@shop/sessions", seated.path.name)
    seated.write()
    for folder in (".local/share/opencode/worktree/shop", ".openrig/state/pi/qa-tester@shop/agent/npm"):
        Path(home, folder).mkdir(parents=True)
        Path(home, folder, "fixture.jsonl").write_text(json.dumps(step()) + "\n")
    machine.run("sync")
    team.run("sync")
    assert team.sql(
        "select runtime, seat, trigger, sum(steps), count(*) from charge group by 1, 2, 3 order by 1, 2"
    ) == [
        ("opencode", "doc-writer@site", "queue", 2, 3),
        ("pi", "doc-writer@site", "queue", 2, 3),
        ("pi", "qa-tester@shop", "human", 1, 2),
    ]
    assert "nothing new" in machine.run("sync").out


def test_variables_move_their_folders_and_one_that_the_settings_leave_out_is_named(team, monkeypatch):
    moved = {"PI_CODING_AGENT_DIR": "a", "PI_CODING_AGENT_SESSION_DIR": "b", "OPENRIG_HOME": "c", "XDG_DATA_HOME": "d"}
    for name, folder in moved.items():
        monkeypatch.setenv(name, str(team.folder / folder))
    for number, folder in enumerate(["a/sessions/--work--", "b", "c/state/pi/a-b@c/sessions", "d/opencode"]):
        session = SESSIONS[number == 3](team.folder, f"s{number}", at=10 * number).prompt().step()
        session.path = team.folder / folder / session.path.name
        session.write()
    team.settings(machines={"studio": team.claude})
    assert team.run("sync").out.count("that are not read") == 4
    team.settings()
    team.run("sync")
    assert team.sql("select count(*) from step") == [(4,)]


@both
def test_a_result_is_named_for_its_program_file_server_or_skill(session, tmp_path):
    is_pi = session is PiSession
    calls = [
        ("bash", {"command": "git switch -c fix"}, "Switched to a new branch 'fix'\n"),
        ("read", {"limit": 5}, "x" * 20),
        ("mcp__jira__find_all" if is_pi else "jira_find_all", {}, "x" * 30),
        ("read", {"path": "/skills/pdf/SKILL.md"}, "x" * 40) if is_pi else ("skill", {"name": "pdf"}, "x" * 40),
    ]
    opening = ("bash", {"command": "gh pr create"}, "x" * 9000 + "\nhttps://example.com/acme/shop/pull/7\n")
    evidence, _ = read_written(session(tmp_path).prompt().step(*calls).step(opening).step().prompt().step())
    first, second, _, last = evidence.sightings
    assert "mcp__jira__find_all" in first.actions.split(",")
    assert intake_of(second) == [
        (31, "tool_result", "bash", "git"),
        (20, "tool_result", "read", "part of a file"),
        (30, "tool_result", "jira", "MCP server"),
        (40, "skill", "pdf", ""),
    ]
    assert (second.branch, second.skill, last.skill) == ("fix", "pdf", "")
    assert [(work.branch, work.pull_request) for work in evidence.work_events] == [("fix", "acme/shop#7")]


@both
def test_a_claim_and_a_hand_off_name_their_queue_items(session, tmp_path):
    shown = json.dumps({"qitemId": "qitem-2", "notes": "x" * 5000, "handedOffFrom": "qitem-1", "body": "x" * 5000})
    claim = ("bash", {"command": "rig queue claim qitem-2"}, shown)
    events = read_written(session(tmp_path).prompt("x" * 9000).step(claim))[0].events
    assert {(event.kind, event.chars, event.queue_item, event.handed_off_from) for event in events} == {
        ("human", 9000, "", ""),
        ("claim", 0, "qitem-2", ""),
        ("handoff", 0, "qitem-2", "qitem-1"),
    }


def test_the_provider_says_who_pays_and_a_local_model_costs_nothing(team):
    for number, kind in enumerate(SESSIONS):
        session = kind(home_of(team), kind.__name__, at=100 * number).prompt()
        for provider in ("anthropic", "github-copilot", "ollama"):
            session.step(provider=provider)
        session.write()
    team.run("sync")
    paid = "select billing, cost_usd > 0 as costs from charge join account on name = account order by at"
    assert team.sql(paid) == [("token", True), ("subscription", True), ("local", False)] * 2


def test_a_prompt_to_pi_joins_a_running_turn_but_not_one_that_was_killed_long_before(tmp_path):
    session = PiSession(tmp_path).prompt().step(("read", {}, "x")).prompt().step(("read", {}, "x"))
    session.at += timedelta(hours=1)
    assert len(read_written(session.prompt().step())[0].events) == 2


def test_each_of_many_calls_that_keep_pis_cache_warm_is_billed_and_none_is_a_step(team):
    session = PiSession(home_of(team)).prompt().step()
    for count in (9, 3):
        for _ in range(count):
            session.line("usage", kind="cache_warm", model="claude-opus-4-8[1m]", usage=session.usage())
        session.write()
        team.run("sync")
    assert team.sql("select sum(steps), count(*) from charge where kind = 'answer'") == [(1, 13)]


@pytest.mark.parametrize(("total", "output"), [(1193, 140), (1153, 100), (None, 100)])
def test_opencodes_reasoning_is_added_to_its_output_only_where_the_total_shows_it_apart(tmp_path, total, output):
    [sighting] = read_written(OpencodeSession(tmp_path).prompt().step(reasoning=40, total=total))[0].sightings
    assert sighting.output_tokens == output


def test_opencode_is_read_from_its_log_while_it_writes_and_an_undo_takes_nothing_back(team):
    session = OpencodeSession(home_of(team)).prompt().step().write()
    team.run("sync")
    assert os.listdir(session.path.parent) == ["opencode.db"]
    with closing(session.connect()) as client:
        before = session.path.read_bytes()
        session.prompt().step(input=0, output=0, cache={"read": 0, "write": 0}).write()
        team.run("sync")
        # The response ends, and its row is updated in place.
        at, data, parts = session.messages.pop()
        session.messages.append((at + 1, data | {"tokens": session.messages[1][1]["tokens"]}, parts))
        session.write()
        client.executescript(
            "begin immediate; delete from message where time_created < (select max(time_created) from message)"
        )
        team.run("sync")
        assert session.path.read_bytes() == before and team.sql("select count(*) from step") == [(2,)]
        client.execute("update message set time_updated = time_updated + 1").execute("commit")
        team.run("sync")
    assert team.sql("select count(*) from step") == [(2,)]


def test_only_the_tables_of_sessions_are_asked_for_and_no_title(tmp_path, monkeypatch):
    session, asked, connect = OpencodeSession(tmp_path).prompt().step().write(), set(), sqlite3.connect

    def watched(*arguments, **options):
        db = connect(*arguments, **options)
        db.set_authorizer(lambda action, *names: (action == sqlite3.SQLITE_READ and asked.add(names[:2])) or 0)
        return db

    monkeypatch.setattr(sqlite3, "connect", watched)
    for [*entries] in LocalSource().transcripts(Walk([str(session.path.parent)])):
        for entry in entries:
            LocalSource().open(entry.path)
    assert {table for table, _ in asked} == {"session", "message", "part", "session_message", "sqlite_master"}
    assert ("session", "title") not in asked


@both
@pytest.mark.parametrize(("change", "drift"), [({}, None), ({"output": None}, "usage"), ({"role": "model"}, "steps")])
def test_a_response_in_a_new_form_is_a_change_of_format(session, tmp_path, change, drift):
    assert read_written(session(tmp_path).prompt().step().prompt().step(**change))[1].drift == drift


def test_a_few_new_types_of_line_in_pi_prove_nothing_but_many_with_no_step_do(tmp_path):
    session = PiSession(tmp_path)
    for _ in range(12):
        session.line("novelty").prompt().step()
    assert read_written(session)[1].drift is None
    for _ in range(12):
        session.line("novelty")
    assert read_written(session)[1].drift == "steps"


def test_a_layout_of_opencodes_that_we_do_not_know_is_never_a_quiet_week(team):
    session = OpencodeSession(home_of(team)).prompt().step().write()
    later = MONDAY + timedelta(days=8)

    def drift_after(statements, modified):
        with closing(sqlite3.connect(session.path)) as db:
            db.executescript(statements)
        os.utime(session.path, (modified.timestamp(),) * 2)
        team.run("sync", now=modified)
        return team.sql("select drift_from, drift_to from transcript_file where drift is not null")

    add, ms = "insert into session_message values ('s1', '{}', {})".format, int(later.timestamp() * 1000)
    assert drift_after(f"{add('model-switched', ms)}; {add('assistant', session.started + 3000)}", MONDAY) == []
    assert drift_after(add("assistant", ms), later) == [(later, later)]
    assert "format" in team.run("explain", now=MONDAY + timedelta(days=14)).out
    much_later = later + timedelta(days=30)
    assert drift_after("alter table message rename to turn", much_later) == [(later, much_later)]
    session.path.write_bytes(b"x" * 5000)
    assert "opencode.db: SQLite cannot read it (file is not a database)" in team.run("sync", status=None).out
    assert team.sql("select count(*) from step") == [(1,)]
