"""No conversation text is stored, and no name from a private folder."""

import json
import shutil
from contextlib import closing

import msgspec
import pytest
from sqlalchemy import MetaData

from seatmeter.db.tables.evidence import table_columns
from seatmeter.etl.load import forgetting
from seatmeter.etl.load.privacy import Privacy
from seatmeter.etl.rows.columns import Nameless, columns_of
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import EVIDENCE, Sighting
from seatmeter.etl.runtimes.registry import runtime_of
from tests.conversations import SESSIONS
from tests.etl.reading import as_bytes, evidence_of
from tests.lines import attachment, call, compaction, prompt, pull_request_link, seat, shape, step, tool_result
from tests.rollouts import Rollout

MARK = "zebramark"
PRIVATE = '[machines.studio]\nprivate = ["~/personal/*"]'


def everything_stored(team):
    tables = team.sql("select tablename from pg_tables where schemaname = 'seatmeter'")
    return {name: repr(team.sql(f"select t::text from {name} as t")).lower() for (name,) in tables}


def tables_with(team, word):
    return [name for name, rows in everything_stored(team).items() if word in rows]


def test_no_conversation_text_reaches_the_database_even_through_the_parsers_state(team):
    text, url = f"{MARK} is private", f"https://{MARK}:{MARK}@example.com/acme/shop/pull/7"
    calls = [
        call("Read", "c1", file_path=f"/{MARK}.txt"),
        call("Bash", "c2", command=f"git commit -m {MARK}; gh pr create -t {MARK}; ./{MARK}"),
        call("Skill", "c3", skill=text, args=MARK),
        call("mcp__jira__find", "c4", query=MARK),
    ]
    lines = [
        prompt(0, text=f"<command-name>/review</command-name><command-args>{MARK}</command-args>"),
        prompt(0, text=text, isMeta=True),
        shape(text, {"Read": text}),
        *(attachment(kind, content=text, filename=MARK, rendered=text) for kind in ("file", "nested_memory", MARK)),
        attachment("deferred_tools_delta", addedLines=[text]),
        attachment("queued_command", prompt=text),
        step(1, text=text, tools=[{"type": "thinking", "thinking": text}, *calls]),
        *(tool_result(2, call=made["id"], output=f"[fix 1234567] {text} {url}" * 30) for made in calls),
        prompt(3, text=text, isMeta=True, origin={"kind": "peer", "body": text}),
        {"type": "agent-name", "agentName": text, "sessionId": "s1"},
        {"type": "ai-title", "aiTitle": MARK, "sessionId": "s1"},
        step(4, model="<synthetic>", error="rate_limit", text=f"You've hit your {MARK} limit"),
        compaction(5),
        prompt(5, text=text, isCompactSummary=True),
        step(6),
    ]
    # Each file ends after another line, so that every state in between is stored.
    for count in range(1, len(lines) + 1):
        team.write(f"{count}.jsonl", *lines[:count])
    pi, opencode = (session(team.env["HOME"], session.__name__).name(text) for session in SESSIONS)
    for session in (pi, opencode):
        session.prompt(f'<skill name="{text}">{text}</skill>').step(
            ("bash", {"command": calls[1]["input"]["command"]}, f"[fix 1234567] {text} {url}"),
            ("read", {"path": f"/{MARK}.txt", "filePath": f"/{MARK}.txt"}, text),
            ("skill", {"name": text}, text),
            text=text,
        ).step(text=text).compact(text).prompt(text).step(text=text)
    subagent = {"agent": text, "task": text, "messages": [line["message"] for line in pi.lines[2:7]]}
    pi.line("message", message={"role": "toolResult", "details": {"results": [subagent]}})
    pi.line("message", message={"role": "system", "sections": {MARK: text}, "toolsAdded": [{"description": text}]})
    for count in range(1, len(pi.lines) + 1):
        pi.write().path.with_suffix(f".{count}.jsonl").write_bytes(as_bytes(*pi.lines[:count]))
    with closing(opencode.write().connect()) as db:
        db.execute("insert into credential values (?)", [MARK])
    team.run("sync")
    opened = "select runtime, pull_request from work_event join context using (context_key) where pull_request <> ''"
    assert set(team.sql(opened)) == {(runtime, "acme/shop#7") for runtime in ("claude_code", "pi", "opencode")}
    assert tables_with(team, MARK) == []


def write_sessions(team, folder, name, number):
    """A session of Claude Code and one of Codex, with `name` wherever a name can stand. They have four steps."""
    session, where = f"{number}0000000-0000-4000-8000-000000000000", {"cwd": folder, "gitBranch": name}
    project = team.claude / "projects" / folder.replace("/", "-")
    calls = [
        call("Bash", f"git{number}", command="git commit; gh pr create"),
        call("Agent", f"a{number}", subagent_type=name),
        call(f"mcp__{name}__find", "c2"),
        call(f"mcp__{name}__edit", "open"),
    ]
    files = {
        f"{session}.jsonl": [
            {"type": "custom-title", "customTitle": f"dev-{name}@rig", "sessionId": session},
            seat(name, session),
            prompt(0, session, f"<command-name>/{name}</command-name>", **where),
            prompt(0, session, isMeta=True, **where),
            shape("rules", {f"mcp__{name}__find": "x"}, session),
            step(1, session, write=9000, tools=calls, **where),
            tool_result(2, session, call=f"git{number}", output=f"https://example.com/me/{name}/pull/1", **where),
            tool_result(2, session, call="c2", output="x" * 2000, **where),
            pull_request_link(1, f"me/{name}", 2, session) | where,
            step(3, session, write=9000, **where),
        ],
        f"{session}/subagents/agent-a{number}.jsonl": [
            step(4, session, agentId=f"a{number}", attributionAgent=name, **where)
        ],
        f"{session}/subagents/agent-a{number}.meta.json": [{"agentType": name, "teamName": name}],
        f"t{number}.jsonl": [{"type": "custom-title", "customTitle": name, "sessionId": f"t{number}"}],
    }
    for path, lines in files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(as_bytes(*lines))
    git = {"branch": name, "repository_url": f"https://example.com/me/{name}.git"}
    Rollout(100 * number, cwd=folder, git=git).turn().answer().write(team.codex)
    return project / f"{session}.jsonl"


def write_conversations(team, folder, name, number):
    """The same for Pi and opencode. They have two steps."""
    for kind, tool in zip(SESSIONS, [f"mcp__{name}__find", f"{name}_find"], strict=True):
        made = kind(team.env["HOME"], f"{kind.__name__}{number}", folder, 10 * number).name(name).prompt()
        made.step(("bash", {"command": "git status"}, f"On branch {name}\n"), (tool, {}, "x"), text=kind.__name__)
        made.write()


@pytest.mark.parametrize("setting_comes", ["first", "later", "after the files are gone"])
def test_a_private_folder_counts_under_no_name_and_its_neighbour_keeps_its_names(team, setting_comes):
    transcript = write_sessions(team, f"/home/ann/personal/{MARK}", MARK, 1)
    write_sessions(team, "/home/ann/personal-site", "openly", 2)
    write_conversations(team, f"/home/ann/personal/{MARK}", MARK, 1)
    write_conversations(team, "/home/ann/personal-site", "openly", 2)
    if setting_comes != "first":
        team.run("sync")
        assert {"sighting", "step", "context", "work_event", "transcript_file"} <= set(tables_with(team, MARK))
    if setting_comes == "after the files are gone":
        for folder in (transcript.parent, *(team.folder / "user").glob(f".pi/*/*/*{MARK}*")):
            shutil.rmtree(folder)
    team.settings(PRIVATE)
    team.run("sync")
    assert tables_with(team, MARK) == []
    assert "nothing new" in team.run("sync").out
    counted = "select private, sum(steps) as steps from context where steps > 0 group by private order by private"
    assert team.sql(counted) == [(False, 6), (True, 6)]
    assert team.sql("select count(*) from step where branch = 'openly'") == [(4,)]
    assert team.sql("select count(distinct identity) from work_event where kind = 'commit'") == [(2,)]

    if transcript.exists():
        with transcript.open("a") as file:
            print(json.dumps({"type": "custom-title", "customTitle": MARK, "sessionId": transcript.stem}), file=file)
        team.run("sync")
        assert tables_with(team, MARK) == []


def test_a_session_that_moves_into_a_private_folder_stays_private(team):
    team.settings(PRIVATE)
    for at, folder in enumerate(["/work/shop", f"/Users/ann/personal/{MARK}", "/work/shop"]):
        team.write("s1.jsonl", step(at, cwd=folder, gitBranch=MARK if at else "main"))
        team.run("sync")
    assert tables_with(team, MARK) == [] and team.sql("select private, steps from context") == [(True, 3)]


@pytest.mark.parametrize(
    ("glob", "folder", "private"),
    [
        ("~/personal/*", "/home/ann/personal", True),
        ("~/personal", "/Users/ann/personal/a/b", True),
        ("~/personal/", "c:\\Users\\Ann\\Personal\\a", True),
        ("~/personal/*", "/home/ann/personal-site", False),
        ("~/personal/*", "/home/ann/work/personal/a", False),
        ("/srv/*/secret", "/srv/a/secret/b", True),
        ("/srv/*/secret", "/srv/a/b/secret", True),
        ("/srv/client-[ab]", "/srv/client-a", True),
        ("/srv/client-[ab]", "/srv/client-c", False),
        ("/srv/a (1) [old]", "/srv/a (1) [old]/x", True),
        ("diary", "/srv/a/diary/x", True),
        ("~/tagebücher", "/root/tagebücher", True),
        ("*", "/srv/a", True),
    ],
)
def test_a_glob_takes_in_a_folder_all_inside_it_and_its_name_in_a_path(glob, folder, private):
    privacy = Privacy([glob])
    assert privacy.is_private(folder) == private
    project = "".join(char if char.isascii() and char.isalnum() else "-" for char in folder)
    hidden = privacy.hide(f"/home/ann/.claude/projects/{project}/s-1.jsonl")
    assert hidden.startswith("/home/ann/.claude/projects/") and hidden.endswith("/s-1.jsonl")
    assert not (private and project in hidden)


class Later(Sighting):
    """A sighting as a later release might declare it."""

    ticket: str = ""
    note: str | None = None
    speed: Nameless = ""


def test_a_new_text_field_is_empty_for_a_private_folder_unless_it_is_marked_as_holding_no_name(team, monkeypatch):
    [step_row] = evidence_of(step(cwd="/home/me/diary")).sightings
    later = Later(*msgspec.structs.astuple(step_row), "DIARY-1", "the diary", "fast")
    found = Evidence("studio", "claude_code")
    found.context("s1").note("cwd", "/home/me/diary", later.at)
    found.sightings.append(later)
    position = ReadPosition("studio", "/s1.jsonl", "claude_code", 1)
    Privacy(["*"]).screen(found, position, position.path, runtime_of(position.path))
    assert msgspec.structs.astuple(found.sightings[0])[-3:] == ("", None, "fast")

    # The same holds for rows that were stored before their folder became private.
    team.write("s1.jsonl", step(cwd="/home/me/diary"))
    team.run("sync")
    team.db.execute("alter table sighting add ticket text default 'DIARY-1', add note text default 'the diary'")
    team.db.execute("alter table sighting add speed text default 'fast'")
    tables = MetaData()
    for table in forgetting.metadata.tables.values():
        table.to_metadata(tables)
    for column in table_columns(columns_of(Later)[-3:]):
        tables.tables["sighting"].append_column(column)
    monkeypatch.setattr(forgetting, "metadata", tables)
    monkeypatch.setattr(forgetting, "EVIDENCE", [t._replace(row=Later) if t.row is Sighting else t for t in EVIDENCE])
    team.settings('[machines.studio]\nprivate = ["/home/me/diary"]')
    team.write("s1.jsonl").unlink()
    team.run("sync", status=None)
    assert team.sql("select ticket, note, speed from sighting") == [("", None, "fast")]
