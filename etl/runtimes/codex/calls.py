"""What a tool call does, and what its result says about commits, pull requests and branches."""

import re
from collections.abc import Iterator
from datetime import datetime

import msgspec

from seatmeter.etl.classify import events, git
from seatmeter.etl.classify.mcp import as_in_a_tools_name, result_label
from seatmeter.etl.classify.shell import OTHER_COMMAND, UNKNOWN, server_tool_in
from seatmeter.etl.classify.work import GitWork, pull_request_events, work_of
from seatmeter.etl.rows.names import clean_label
from seatmeter.etl.rows.tables import MCP_SERVER, WorkEvent, piece_label
from seatmeter.etl.runtimes.codex.records import Arguments, Payload
from seatmeter.etl.runtimes.codex.scan import Scan
from seatmeter.etl.runtimes.codex.state import OpenCall, ParserState
from seatmeter.etl.runtimes.runtime import if_sane
from seatmeter.etl.runtimes.salvage import DECODE_ERRORS

_SHELL_TOOLS = frozenset({"exec_command", "shell", "shell_command", "local_shell", "container.exec"})
_WITH_ARGUMENTS = _SHELL_TOOLS | {"write_stdin", "wait", "spawn_agent"}
_SCRIPT_TOOLS = _WITH_ARGUMENTS | {"apply_patch", "view_image", "update_plan", "web_search", "read_mcp_resource"}
_MOST_ACTIONS = 100
_READERS = frozenset({"$cat", "$sed", "$head", "$nl", "$wc", "$Get-Content"})
_ARGUMENTS = msgspec.json.Decoder(Arguments)

_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
# Strings are matched too, so that nothing inside one is taken for a call.
_IN_A_SCRIPT = re.compile(rf"""tools\.(\w+)\(|(cmd|chars|"cmd"|"chars"): ?({_STRING})|{_STRING}""", re.DOTALL)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_WORKDIR = re.compile(rf"""\bworkdir"?: ?({_STRING})""")
_SKILL_FILE = re.compile(r"/skills/(?:[^\s'\"]{0,200}/)?([\w.-]{1,80})/SKILL\.md")

# The search skips ahead to "code", and only then looks at what stands before it.
_EXIT_CODE = re.compile(
    r'code(?:(?<=^Process exited with code) |(?<=^Exit code): |(?<="exit_code)": ?)(-?\d+)', re.MULTILINE
)
_STILL_RUNNING = re.compile(
    r'(?:^(?:Process|Script) running with (?:session|cell) ID |"session_id": ?)(\d{1,20})', re.MULTILINE
)


def read_call(scan: Scan, call: Payload) -> tuple[set[str], OpenCall]:
    """The call's actions, and what to remember until its result comes."""
    name, shell, state = _tool_name(call), scan.shell, scan.state
    arguments = call.action if call.type == "local_shell_call" else _arguments(name, call)
    if name == "exec":
        tools, commands = _read_script(call.input or "")
        workdir = _workdir_in(call.input or "")
    elif name in _SHELL_TOOLS:
        tools, commands, workdir = set(), [_command(arguments)], (arguments and arguments.workdir) or ""
    elif name == "write_stdin" and arguments:
        running = state.running.pop(str(arguments.session_id), None)
        polled = running or OpenCall(result_label("exec_command", OTHER_COMMAND))
        return {UNKNOWN if arguments.chars else name}, polled
    elif name == "wait" and arguments and arguments.cell_id in state.running:
        return {name}, state.running.pop(arguments.cell_id)
    elif git.tool_opens_pull_request(name):
        return {name}, OpenCall(result_label(name), work_of(str(call.arguments), {name}))
    else:
        return {name}, OpenCall(result_label(name), agent_type=clean_label(arguments.agent_type) if arguments else None)
    if not commands:
        tool = min(tools, default=name)
        return tools or {name}, OpenCall(result_label(tool), work_of(call.input or "", tools))
    actions = set().union(*map(shell.actions, commands))
    text = "\n".join(commands)
    ran_in = state.place.run(scan.context, text, actions, workdir)
    if through_shell := server_tool_in(text):
        return tools | {through_shell}, OpenCall(result_label(through_shell), work_of(text, {through_shell}))
    if "rig" in text and (at := if_sane(scan.time)):
        scan.evidence.events.update(events.of_command(scan.context.key, at, text, actions))
    # The model takes up a skill by reading its file.
    if "SKILL.md" in text and actions <= _READERS and (skill := _SKILL_FILE.search(text.replace("\\", "/"))):
        state.skill = skill[1]
        return tools | actions, OpenCall(piece_label("skill", skill[1]))
    return tools | actions, OpenCall(
        result_label("exec_command" if name == "exec" else name, shell.program(actions)),
        work=work_of(text, tools | actions, ran_in),
        shows_an_item=events.shows_an_item(actions),
    )


def note_server(state: ParserState, server: str | None) -> None:
    """A script can pick its tools as it runs, and then only the client's event says which server answered."""
    call = next(reversed(state.calls.values()), None)
    if server and call and call.label == result_label("exec"):
        call.label = piece_label("tool_result", as_in_a_tools_name(server), MCP_SERVER)


def still_running(result: str) -> str | None:
    """The id under which the model will poll the command, if it has not ended."""
    head = result[:1000]
    # Every result comes here, and the search alone would take a tenth of the parser's time.
    found = ("running with" in head or '"session_id"' in head) and _STILL_RUNNING.search(head)
    return found[1] if found else None


def read_work(
    scan: Scan, at: datetime, call_id: str, call: OpenCall, work: GitWork, result: str
) -> Iterator[WorkEvent]:
    """The work that the result shows. Codex logs the branch only when a thread opens, so follow Git's own words."""
    key, place = scan.context.key, scan.state.place
    if work.names_branch and (branch := git.branch_in(result)):
        place.learn(scan.context, work.ran_in, branch)
    exit_code = _EXIT_CODE.search(result)
    succeeded = not (call.failed or (exit_code and exit_code[1] != "0") or still_running(result))
    if work.commits:
        commits = [f"{call_id}:{commit}" for commit in git.commits_in(result)[:_MOST_ACTIONS]]
        for identity in commits or [call_id] * succeeded:
            yield WorkEvent(key, at, "commit", identity, place.branch, None, place.folder)
        work.commits = not commits
    # A server's tool has no exit code, so only an address shows that it succeeded.
    if succeeded and (work.ran_in or exit_code or git.opened_in(result)):
        yield from pull_request_events(key, at, call_id, work, result, place, scan.state.remote)


def _tool_name(call: Payload) -> str:
    name = call.name or (call.type or "").removesuffix("_call")
    if call.namespace and call.namespace.startswith("mcp__"):
        name = f"{call.namespace.rstrip('_')}__{name.lstrip('_')}"
    return clean_label(name)


def _arguments(name: str, call: Payload) -> Arguments | None:
    if name not in _WITH_ARGUMENTS or not isinstance(call.arguments, str):
        return None
    try:
        return _ARGUMENTS.decode(call.arguments)
    except DECODE_ERRORS:
        # The model writes them, and sometimes gets them wrong.
        return None


def _command(arguments: Arguments | None) -> str:
    command = (arguments.cmd or arguments.command or "") if arguments else ""
    if isinstance(command, str):
        return command
    return command[-1] if len(command) > 2 and command[-2] in ("-c", "-lc", "-Command") else " ".join(command)


def _read_script(script: str) -> tuple[set[str], list[str]]:
    """The tools and the shell commands that an `exec` call's JavaScript names."""
    tools: set[str] = set()
    commands = []
    for tool, field, string in _IN_A_SCRIPT.findall(script):
        if tool in _SCRIPT_TOOLS or (tool.startswith("mcp__") and len(tools) < _MOST_ACTIONS):
            tools.add(clean_label(tool))
        elif "cmd" in field:
            commands.append(_ESCAPE.sub(_unescape, string[1:-1]))
        elif field and len(string) > 2:
            commands.append("")
    # A script can build its commands, and then all that we know is that it ran some.
    return tools - _SHELL_TOOLS, commands or [""] * bool(tools & _SHELL_TOOLS)


def _workdir_in(script: str) -> str:
    found = _WORKDIR.search(script) if "workdir" in script else None
    return _ESCAPE.sub(_unescape, found[1][1:-1]) if found and "${" not in found[1] else ""


def _unescape(escape: re.Match[str]) -> str:
    return "\n" if escape[1] == "n" else escape[1]
