"""Names the text that enters a context: the parts of its boot, prompts, skills and summaries."""

import re
from collections.abc import Iterator

import msgspec

from seatmeter.etl.classify.mcp import definitions_label, server_of
from seatmeter.etl.rows.tables import piece_label
from seatmeter.etl.runtimes.codex.records import Fields, Payload, Text, text_of
from seatmeter.etl.runtimes.codex.state import ParserState
from seatmeter.etl.runtimes.parser_state import add_piece
from seatmeter.etl.runtimes.salvage import DECODE_ERRORS

OTHER, PROMPT = piece_label("other"), piece_label("prompt")
SYSTEM_PROMPT = piece_label("boot", "system prompt")
SUBAGENT_REPORT = piece_label("tool_result", "spawn_agent")

_SKILL = re.compile(r"<skill>\s*<name>([^<\n]{1,80})</name>")
_PROJECT_INSTRUCTIONS = ("# AGENTS.md instructions", "<user_instructions>")
_FROM_THE_CLIENT = ("<environment_context>", "<recommended_plugins>", "<turn_aborted>", "<user_action>")


class _NamedTool(Fields):
    name: str = ""


def take_in(state: ParserState, chars: int, label: str) -> None:
    """Adds a piece to what the next response takes in."""
    add_piece(state.intake, chars, label)


def take_in_message(state: ParserState, message: Payload) -> None:
    """For a message from the user or the client. The client injects text of its own under both roles."""
    parts = message.content if isinstance(message.content, list) else [Text(message.content)]
    for text in (part.text for part in parts if part.text):
        if skill := _SKILL.match(text):
            state.skill = skill[1]
            label = piece_label("skill", skill[1])
        elif text.startswith("<subagent_notification>"):
            label = SUBAGENT_REPORT
        elif message.role == "user" and not text.startswith(_PROJECT_INSTRUCTIONS + _FROM_THE_CLIENT):
            label = PROMPT
        elif not state.booting:
            label = OTHER
        elif text.startswith(_PROJECT_INSTRUCTIONS):
            label = piece_label("boot", "project instructions")
        elif text.startswith("<skills_instructions>"):
            label = piece_label("boot", "skill list")
        elif len(text) == state.base_instruction_chars:
            # Newer clients log the base instructions twice: on the opening line, and as this message.
            continue
        else:
            label = SYSTEM_PROMPT
        take_in(state, len(text), label)


def take_in_tools(state: ParserState, tools: msgspec.Raw) -> None:
    for chars, label in _tool_definitions(tools) if state.booting else [(len(tools), OTHER)]:
        take_in(state, chars, label)


def take_in_summary(state: ParserState, compaction: Payload) -> None:
    """A compaction replaces all that came before. Its summary is often encrypted, so its length tells little."""
    kept = (item for item in compaction.replacement_history or () if item.role in ("user", "assistant"))
    chars = sum(len(text_of(item.content)) for item in kept) or len(compaction.message or "")
    state.intake, state.booting = [(chars or 1, piece_label("summary"))], False
    # Older clients can log the summary as a reply, which no usage follows.
    state.response = None


def _tool_definitions(tools: msgspec.Raw) -> Iterator[tuple[int, str]]:
    try:
        for tool in msgspec.json.decode(tools, type=list[msgspec.Raw]):
            name = msgspec.json.decode(tool, type=_NamedTool).name
            yield len(tool), definitions_label("boot", server_of(name))
    except DECODE_ERRORS:
        return
