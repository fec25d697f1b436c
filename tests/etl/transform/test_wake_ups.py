import pytest

from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.runtimes.registry import action_kinds
from tests.lines import call, prompt, step, tool_result

ENVELOPE = "From: {}\nTo: dev-builder@shop\nSent: 09:00\n---\n{}"
TRIGGERS = [
    ("Fix it", {}, "human"),
    ("<command-name>/review</command-name>", {}, "human"),
    (ENVELOPE.format("human@shop", "Hello"), {}, "human"),
    (ENVELOPE.format("ann@external", "Hello"), {}, "human"),
    (ENVELOPE.format("dev-lead@shop", "Hello"), {"origin": {"kind": "human"}}, "agent_message"),
    ('<pasted_content id="1">\n' + ENVELOPE.format("dev-lead@shop", "Queue handoff: 7"), {}, "queue"),
    ('A teammate wrote:\n<teammate-message teammate_id="qa">idle</teammate-message>', {}, "agent_message"),
    ("[OpenRig watchdog scheduler] wake", {"origin": {"kind": "human"}}, "watchdog"),
    ("Workflow keepalive: go on", {}, "watchdog"),
    ("<task-notification><task-id>b1</task-id></task-notification>", {}, "task_notification"),
    ("Check the build", {"isMeta": True, "turnOrigin": "scheduled"}, "scheduled"),
    ("Check the build", {"isMeta": True, "scheduledTaskId": "t1"}, "scheduled"),
    ("Review this", {"isMeta": True, "origin": {"kind": "peer"}}, "agent_message"),
    ("Done", {"isMeta": True, "origin": {"kind": "peer", "senderTaskId": "a1"}}, "task_notification"),
    ("Fix it", {"turnOrigin": "sdk"}, "script"),
    ("Fix it", {"entrypoint": "sdk-cli"}, "script"),
    ("Fix it", {"entrypoint": "sdk-ts", "origin": {"kind": "human"}}, "human"),
    ("Fix it", {"origin": {"kind": "coordinator"}}, "unknown"),
    ("Fix it", {"turnOrigin": "something new"}, "unknown"),
    ("OpenRig session identity:\n- session: dev-qa@shop", {"origin": {"kind": "human"}}, "script"),
    ("OpenRig session identity:\n- session: <what-goes-here?>", {}, "human"),
    ("What does `OpenRig session identity:` mean?", {}, "human"),
    (ENVELOPE.format("human-ann@shop", "Hello"), {}, "human"),
    (ENVELOPE.format("dev-lead@shop", "Blocker q-7 resolved"), {}, "queue"),
    ("Recovered queue notification: q-7\n" + ENVELOPE.format("human@shop", "Hello"), {}, "queue"),
    ("Workflow STUCK (review)", {}, "watchdog"),
    ("=== OpenRig seat handover ===", {}, "watchdog"),
    (ENVELOPE.format("rig@shop", "OpenRig post-compaction restore"), {}, "watchdog"),
    ("Caveat", {"isMeta": True}, "unknown"),
    ("Summary", {"isCompactSummary": True}, "unknown"),
    ("<local-command-stdout>ok", {}, "unknown"),
    ("[Request interrupted by user]", {}, "unknown"),
]


def test_each_signal_gives_its_trigger(team):
    for number, (text, fields, _) in enumerate(TRIGGERS):
        team.write(f"{number}.jsonl", prompt(number, str(number), text, **fields), step(number + 0.5, str(number)))
    team.run("sync")
    assert [row["trigger"] for row in team.json("steps")["rows"]] == [trigger for *_, trigger in TRIGGERS]


def test_a_trigger_with_no_step_is_no_wake_up_and_a_tool_result_starts_none(team):
    team.write(
        "s1.jsonl", prompt(0), prompt(1, text="Workflow keepalive:"), step(2), tool_result(3), step(4), prompt(5)
    )
    team.run("sync")
    [row] = team.json("usage", "--by", "trigger")["rows"]
    assert (row["trigger"], row["wake_ups"], row["steps"]) == ("watchdog", 1, 2)


def test_a_wake_up_is_idle_if_nobody_asked_and_it_only_polled_or_said_little(team):
    cases = [
        ("Workflow keepalive:", ["TaskList", "$ sleep 5 && rig queue list | head"], "x" * 300, True),
        ("Workflow keepalive:", ["TaskList"], "x" * 301, False),
        ("Workflow keepalive:", ["Read"], "ok", False),
        ("Anything new?", [], "No.", False),
    ]
    for number, (text, tools, reply, _) in enumerate(cases):
        team.write("s1.jsonl", prompt(number * 9, text=text), step(number * 9 + 1, tools=tools, text=reply))
    team.run("sync")
    assert [row["idle"] for row in team.json("steps")["rows"]] == [idle for *_, idle in cases]


@pytest.mark.parametrize(
    ("line", "actions"),
    [
        ("cd api && FOO=1 timeout 60 uv run --with x pytest -q 2>&1 | tail -5", {"$pytest"}),
        ("git add -A && git -C api commit -m 'pytest; npm test' && git push", {"$git", "$git commit", "$git push"}),
        ("git commit -m \"$(cat <<'EOF'\nnpm test\nEOF\n)\"", {"$git commit"}),
        ("cat > notes.md <<EOF\ngit push\nEOF\nls", {"$>", "$ls"}),
        ("npx vitest run", {"$vitest"}),
        ("pnpm --filter web run test:unit", {"$pnpm test"}),
        ("python -m pytest", {"$pytest"}),
        ("bash -lc 'cargo test'", {"$cargo test"}),
        ("test -f x && sed -i s/a/b/ x", {"$sed -i"}),
        ("for f in a b; do cat $f > /dev/null; done", {"$cat"}),
        ("gh pr create --title secret", {"$gh pr create"}),
        ("git secret-subcommand; ./secret-program", {"$git", "$"}),
        ("echo done", {"$"}),
        ("uv run " * 5000, {"$"}),
    ],
)
def test_only_known_programs_and_subcommands_are_taken_from_a_shell_line(line, actions):
    assert (
        Shell({action: kind for action, kind in action_kinds({}, {}).items() if action[0] == "$"}).actions(line)
        == actions
    )


def test_a_step_takes_the_first_kind_of_its_tools(team):
    cases = {
        "delegate": ["Agent", "$ git push"],
        "ship": ["Edit", "$ git push"],
        "test": ["Read", "$ go test ./..."],
        "browser": ["mcp__playwright__click", "Read"],
        "read": ["TaskList", "$ git diff"],
        "other": ["mcp__jira__search"],
        "answer": [],
    }
    team.write("s1.jsonl", *(step(at, tools=tools) for at, tools in enumerate(cases.values())))
    team.run("sync")
    assert [row["kind"] for row in team.json("steps")["rows"]] == list(cases)


def test_the_settings_add_tools_and_programs_to_a_kind_for_history_too(team):
    team.write("s1.jsonl", step(0, tools=["mcp__ci__run"]), step(1, tools=["$ ./run-suite --all"]))
    team.run("sync")
    team.settings('[kinds.test]\ntools = ["mcp__ci__*"]\nprograms = ["run-suite"]')
    assert [row["kind"] for row in team.json("steps")["rows"]] == ["test", "shell"]
    team.run("sync")
    assert [row["kind"] for row in team.json("steps")["rows"]] == ["test", "test"]


@pytest.mark.parametrize("pushes", [False, True])
def test_a_program_that_is_added_or_removed_replaces_what_the_earlier_reading_made_of_it(team, laptops, pushes):
    machine = laptops("laptop") if pushes else team
    lines = step(0, id="a", write=1000, tools=[call("Bash", command="./peek log")]), tool_result(1, output="x" * 9000)
    machine.write("s1.jsonl", *lines, step(2, id="b", read=1000, write=3000))
    # The file that holds a fork's copy of the step is gone by the time that the program is added.
    fork = machine.write("s2.jsonl", lines[0] | {"sessionId": "s2", "requestSessionId": "s1"})

    def after_a_sync_with(settings):
        team.settings(settings)
        for home in (team, machine, team):
            home.run("sync")
        [result] = [row for row in team.json("contents")["rows"] if row["source"] == "tool_result"]
        return team.sql("select kind, actions from step order by at")[0], result["detail"]

    assert after_a_sync_with("") == (("shell", "$"), "other command")
    fork.unlink()
    assert after_a_sync_with('[kinds.read]\nprograms = ["peek"]') == (("read", "$peek"), "peek")
    assert after_a_sync_with("") == (("shell", "$"), "other command")
    assert team.sql("select count(*) from sighting") == [(3,)]
