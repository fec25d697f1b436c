"""A session's messages: the system's, the user's, the model's and the tools'."""

import re
from datetime import UTC, datetime, timedelta

from seatmeter.etl.classify.mcp import definitions_label, server_of
from seatmeter.etl.rows.names import key
from seatmeter.etl.rows.tables import IntakeSource, piece_label
from seatmeter.etl.runtimes.conversation.conversation import IMAGE_CHARS, OTHER, PROMPT, Conversation
from seatmeter.etl.runtimes.conversation.responses import Response, Tokens, ToolCall
from seatmeter.etl.runtimes.pi.records import ARGUMENTS, DETAILS, TOOLS, Arguments, Block, Message, Usage
from seatmeter.etl.runtimes.runtime import if_sane

_SECTIONS = {"project_context": "project instructions", "skills": "skill list"}
_SHELLS = ("bash", "powershell")
_SKILL = re.compile(r'<skill name="([^"\n]{1,80})".*?</skill>', re.DOTALL)
_SKILL_FILE = re.compile(r"([^/\\]+)[/\\]SKILL\.md$")
# OpenRig's runner can send a message's last line on its own.
_END_OF_AN_OPENRIG_MESSAGE = re.compile(r"-{20,}|↩ Reply: rig send .*")
# What is typed during a turn is logged right after the next result.
_AT_ONCE = timedelta(seconds=5)


def add_message(talk: Conversation, at: datetime, message: Message) -> None:
    match message.role:
        case "assistant":
            _add_response(talk, at, message)
        case "toolResult":
            _add_result(talk, at, message)
        case "user":
            _add_prompt(talk, at, message)
        case "system":
            _add_instructions(talk, message)
        case "bashExecution":
            talk.take_in(0 if message.excludeFromContext else len(message.output or ""), OTHER)
        case _ if message.usage or message.model:
            talk.lost("steps", at)
        case _:
            talk.odd_record(at)


def billed(talk: Conversation, at: datetime, usage: Usage | None, model: str | None, id: str = "") -> Response:
    """Every usage has these four counts. Where one is missing, the format has changed."""
    usage = usage or Usage()
    counts = usage.input, usage.cacheRead, usage.cacheWrite, usage.output
    if None in counts:
        talk.lost("usage", at)
    tokens = Tokens(*(count or 0 for count in (*counts, usage.cacheWrite1h)))
    return Response(at, id or at.isoformat(), model or talk.state.model, tokens)


def length_of(content: str | list[Block] | None) -> int:
    if isinstance(content, list):
        return sum([IMAGE_CHARS if block.type == "image" else len(block.text or "") for block in content])
    return len(content or "")


def _text_of(content: str | list[Block] | None) -> str:
    return content if isinstance(content, str) else "".join([block.text or "" for block in content or ()])


def _add_instructions(talk: Conversation, message: Message) -> None:
    source: IntakeSource = "other" if talk.state.last_step else "boot"
    talk.take_in(length_of(message.content), piece_label(source, "system prompt"))
    for name, text in (message.sections or {}).items():
        talk.take_in(len(text or ""), piece_label(source, _SECTIONS.get(name, "system prompt")))
    for definition in message.toolsAdded or ():
        if tool := TOOLS.decode(definition):
            talk.take_in(len(definition), definitions_label(source, server_of(tool.name)))


def _add_prompt(talk: Conversation, at: datetime, message: Message) -> None:
    text = _text_of(message.content)
    if talk.state.has_woken and _END_OF_AN_OPENRIG_MESSAGE.fullmatch(text):
        return talk.take_in(len(text), PROMPT)
    skill = _SKILL.match(text)
    talk.prompt(at, text, length_of(message.content) - (skill.end() if skill else 0))
    if skill:
        talk.take_in_skill(skill[1], skill.end())


def _add_response(talk: Conversation, at: datetime, message: Message) -> None:
    blocks = message.content if isinstance(message.content, list) else []
    id = f"{message.responseId or ''}@{message.timestamp or at.timestamp() * 1000:.0f}"
    response = billed(talk, at, message.usage, message.model, id)._replace(
        effort=message.thinkingLevel or "",
        provider=message.provider or "",
        calls=[_call(block) for block in blocks if block.name],
        reply_chars=length_of(message.content),
        thinking_chars=sum([len(block.thinking or "") for block in blocks]),
    )
    talk.step(response)


def _call(block: Block) -> ToolCall:
    call = ToolCall(block.id or "", block.name or "", len(block.arguments))
    if call.tool != "read" and call.tool not in _SHELLS:
        return call
    given = ARGUMENTS.decode(block.arguments) or Arguments()
    if call.tool in _SHELLS:
        return call._replace(command=given.command or "")
    # The model takes up a skill by reading its file.
    skill = _SKILL_FILE.search((given.path or "")[-100:])
    return call._replace(reads_whole_file=not given.limit, skill=skill[1] if skill else "")


def _add_result(talk: Conversation, at: datetime, message: Message) -> None:
    call_id = message.toolCallId or ""
    if call_id[:200] not in talk.state.calls:
        talk.odd_record(at)
    has_subagents = _add_subagents(talk, at, message)
    # This is the tool's own use of a model. For subagents it would be their sum.
    if message.usage and not has_subagents:
        talk.further_call(billed(talk, at, message.usage, None))
    talk.result(at, call_id, _text_of(message.content), length_of(message.content), bool(message.isError))
    talk.state.busy_until = at + _AT_ONCE


def _add_subagents(talk: Conversation, at: datetime, result: Message) -> bool:
    """Subagents are an extension. The one that comes with Pi logs their messages only inside its result."""
    details = DETAILS.decode(result.details)
    runs = [run for run in (details and details.results) or () if run.messages]
    for number, run in enumerate(runs):
        agent_id = key(f"{result.toolCallId} {result.timestamp} {number}".encode(errors="replace")) % 2**64
        subagent = talk.subagent(f"{agent_id:016x}", run.agent or "")
        for message in run.messages or ():
            sent_at = if_sane(datetime.fromtimestamp((message.timestamp or 0) / 1000, UTC))
            add_message(subagent, sent_at or at, message)
    return bool(runs)
