"""Merges the lines of one model response into one sighting. This is the loader's hottest code."""

import re
from datetime import datetime

from msgspec import Struct

from seatmeter.etl.classify import events, git
from seatmeter.etl.classify.mcp import result_label
from seatmeter.etl.classify.shell import Shell, server_tool_in
from seatmeter.etl.classify.work import work_of
from seatmeter.etl.rows import names
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.rows.tables import PART_OF_A_FILE, WHOLE_FILE, Sighting
from seatmeter.etl.runtimes.claude_code import agents, intake
from seatmeter.etl.runtimes.claude_code.billing import bill, counts
from seatmeter.etl.runtimes.claude_code.records import Block, Message, Record, Usage, input_of
from seatmeter.etl.runtimes.claude_code.state import MOST_REMEMBERED, Call, GatewayResponse, Thread
from seatmeter.etl.runtimes.parser_state import remember

_MOST_CHARS = 2_000_000_000
_is_anthropic_id = re.compile(r"msg_(?!(.)\1*$)[\w-]{16,100}", re.ASCII).fullmatch
_GATEWAY_ID = re.compile(r"(?:[a-z]+[-_])?((?=(?:\D*\d){3})[\w-]{16,100})", re.ASCII)
_WHOLE_READ = Call(result_label("Read", WHOLE_FILE))
_PARTIAL_READ = Call(result_label("Read", PART_OF_A_FILE))


class _Response(Struct, gc=False):
    """`step` gets its counts from `usage` and its actions from `actions` at the end, when all lines are in."""

    step: Sighting
    usage: Usage
    actions: set[str] = set()


class Responses:
    def __init__(self, shell: Shell, evidence: Evidence) -> None:
        self._shell = shell
        self._evidence = evidence
        self._seen: dict[tuple[int, str, int], _Response] = {}

    def add(
        self,
        key: int,
        thread: Thread,
        at: datetime,
        remoteness: int,
        login: str,
        record: Record,
        message: Message,
        usage: Usage,
    ) -> None:
        identity = message.id or ""
        response = self._seen.get((key, identity, remoteness))
        if response is None and not (_is_anthropic_id(identity) or _is_long_and_random(identity)):
            identity = _gateway_identity(key, thread, at, record, message, usage)
            response = self._seen.get((key, identity, remoteness))
        if response is None:
            step = _begin(key, identity, thread, at, record, message)
            step.remoteness, step.login = remoteness, login
            response = self._seen[key, identity, remoteness] = _Response(step, usage)
        else:
            step = response.step
            _merge(response, at, record, message, usage)
            if step.step_key != thread.step_key:
                _make_latest(thread, step.step_key, at, step.model)

        if message.stop_reason:
            step.finished = True
        if message.diagnostics and (reason := message.diagnostics.cache_miss_reason):
            named = reason.type or ""
            if named != "unavailable" and named.isidentifier():
                step.miss_reason = max(step.miss_reason, clean(named))

        content, reply_chars, other_chars = message.content, 0, 0
        if isinstance(content, str):
            reply_chars, content = len(content), None
        for block in content or ():
            if block.text:
                reply_chars += len(block.text)
            elif block.name:
                other_chars += len(block.input)
                call = self._call(key, at, thread, response, block.name, block)
                remember(thread.calls, block.id or "", call, MOST_REMEMBERED)
            elif block.thinking:
                other_chars += len(block.thinking)
        if reply_chars > step.reply_chars:
            step.reply_chars = reply_chars
        thread.output_chars += reply_chars + other_chars
        if step.output_chars < thread.output_chars < _MOST_CHARS:
            step.output_chars = thread.output_chars

    def _call(self, key: int, at: datetime, thread: Thread, response: _Response, tool: str, block: Block) -> Call:
        """Notes the call as an action of its step, and returns what its result will need."""
        if tool in ("Bash", "PowerShell"):
            line = input_of(block).command or ""
            if through_shell := server_tool_in(line):
                return self._call(key, at, thread, response, through_shell, block)
            actions = self._shell.actions(line)
            response.actions |= actions
            label = result_label(tool, self._shell.program(actions))
            if by_rig := "rig" in line:
                self._evidence.events.update(events.of_command(key, thread.at or at, line, actions))
            shows_an_item = by_rig and events.shows_an_item(actions)
            return Call(label, "", work_of(line, actions), shows_an_item)
        tool = clean_label(tool)
        response.actions.add(tool)
        if tool == "Read":
            given = input_of(block)
            return _PARTIAL_READ if given.limit or given.pages else _WHOLE_READ
        if tool in ("Task", "Agent"):
            self._evidence.agent_reports.add(agents.from_call(key, at, block))
        elif tool in ("Skill", "SlashCommand"):
            given = input_of(block)
            skill = intake.skill_name(given.skill or (given.command or "").partition(" ")[0])
            return Call(result_label(tool), skill)
        elif git.tool_opens_pull_request(tool):
            return Call(result_label(tool), "", work_of(bytes(block.input).decode(errors="replace"), {tool}))
        return Call(result_label(tool))

    def finish(self) -> None:
        for response in self._seen.values():
            step = response.step
            (
                step.output_tokens, step.prompt_tokens, step.input_tokens, step.cache_read_tokens,
                step.cache_write_tokens, step.cache_write_1h_tokens, step.searches, step.fast, step.us_only,
                step.extra_calls,
            ) = bill(response.usage, step.model)  # fmt: skip
            step.actions = ",".join(sorted(response.actions))
            self._evidence.sightings.append(step)


def _is_long_and_random(message_id: str) -> bool:
    """Such an id names one response. Some gateways give every response the same id."""
    shaped = _GATEWAY_ID.fullmatch(message_id) if len(message_id) < 200 else None
    return bool(shaped and len(set(shaped[1])) >= 8)


def _gateway_identity(key: int, thread: Thread, at: datetime, record: Record, message: Message, usage: Usage) -> str:
    message_id = clean(message.id or "")
    if record.requestId:
        return f"{message_id}\n{record.requestId}"
    input_counts = counts(usage)[2:5]
    # A stream's first line can hold zeros or an estimate, which the next line corrects.
    only_begun = not usage.output_tokens and not message.stop_reason
    last = thread.gateway
    if (
        last
        and last.message_id == message_id
        and ((last.only_begun and not thread.intake) or (last.input_counts == str(input_counts) and any(input_counts)))
    ):
        identity = last.identity
    else:
        identity = f"{message_id}\n{(key, at.isoformat() if only_begun else input_counts)}"
    thread.gateway = GatewayResponse(message_id, str(input_counts), only_begun, identity)
    return identity


def _begin(key: int, identity: str, thread: Thread, at: datetime, record: Record, message: Message) -> Sighting:
    """What a response's first line says about its step."""
    step_key, model, came_in = names.key(identity.encode()), clean_label(message.model) or "unknown", ""
    # An earlier stretch of the file may have held the first lines of this response, and so its intake.
    if step_key != thread.step_key:
        came_in = intake.take(thread)
        _make_latest(thread, step_key, at, model)
    skill = thread.skill
    if record.attributionSkill:
        # A client that names the skill itself also knows when it ends.
        skill, thread.skill = intake.skill_name(record.attributionSkill), ""
    return Sighting(
        key,
        step_key,
        at,
        clean(message.id or ""),
        model,
        effort=clean_label(record.effort),
        version=clean_label(record.version),
        branch=thread.place.branch,
        folder=thread.place.folder,
        skill=skill,
        intake=came_in,
    )


def _make_latest(thread: Thread, step_key: int, at: datetime, model: str) -> None:
    thread.step_key, thread.at, thread.model, thread.output_chars = step_key, at, model, 0
    if thread.loading:
        thread.loading = []


def _merge(response: _Response, at: datetime, record: Record, message: Message, usage: Usage) -> None:
    step = response.step
    if at < step.at:
        step.at = at
    if record.effort and record.effort != step.effort:
        step.effort = max(step.effort, clean_label(record.effort))
    if record.version and record.version != step.version:
        step.version = max(step.version, clean_label(record.version))
    if usage != response.usage or message.model != step.model:
        model = clean_label(message.model) or "unknown"
        # Output leads a bill, so it nearly always settles which is greater.
        grew = (usage.output_tokens or 0) - (response.usage.output_tokens or 0)
        if grew > 0 or (grew == 0 and (bill(usage, model), model) > (bill(response.usage, step.model), step.model)):
            response.usage, step.model = usage, model
