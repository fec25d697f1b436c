"""Measures what enters a context between two steps. Only lengths and names are kept."""

import re
from collections import Counter
from functools import lru_cache

from msgspec import Raw, json

from seatmeter.etl.classify.mcp import as_in_a_tools_name, definitions_label, server_of
from seatmeter.etl.rows.names import is_one_word
from seatmeter.etl.rows.tables import FAILED, IntakeSource, piece_label
from seatmeter.etl.runtimes.claude_code.records import Attachment, Block, Part, Record, ResultBlock
from seatmeter.etl.runtimes.claude_code.state import MOST_REMEMBERED, Thread
from seatmeter.etl.runtimes.parser_state import remember
from seatmeter.etl.runtimes.salvage import LineDecoder

PROMPT, SUMMARY, OTHER = piece_label("prompt"), piece_label("summary"), piece_label("other")

_MOST_PIECES = 200
_MOST_SKILLS = 40
# A plugin's skills, which have a colon, ignore the setting. Hiding workflow-authoring moves its whole text into a tool.
_HIDEABLE = re.compile(r"(?!workflow-authoring$)[\w.-]{1,64}")
# A pattern that starts with plain text is found many times quicker than one that starts with ^.
_BULLET = re.compile(r"- (?<=^- )", re.MULTILINE)
_WORTH_CLEARING = 1000
_ID_END = -10
# What the model gets for these is no text of the line, so each counts as a text of about as many tokens.
_STANDS_FOR_CHARS = {"image": 4000, "document": 8000, "tool_reference": 2000}

_SYSTEM_PROMPT, _INSTRUCTIONS = "system prompt", "project instructions"
# Attachments that reach the model. Before a first step they are parts of the boot.
_BOOT_PARTS = {
    "skill_listing": "skill list",
    "agent_listing_delta": "agent list",
    "hook_additional_context": "hooks",
    "hook_success": "hooks",
    "instructions": _INSTRUCTIONS,
    "nested_memory": _INSTRUCTIONS,
    "environment": _SYSTEM_PROMPT,
    "model": _SYSTEM_PROMPT,
    "date": _SYSTEM_PROMPT,
    "session_context": _SYSTEM_PROMPT,
    "remote_session_change": _SYSTEM_PROMPT,
}
_OTHER_PARTS = {
    "file": "attached files",
    "directory": "attached files",
    "edited_text_file": "changed files",
    "diagnostics": "diagnostics",
    "task_reminder": "task list",
}
_READ_BY_PART = ("deferred_tools_delta", "mcp_instructions_delta", "invoked_skills", "queued_command")
_WITH_TEXT = frozenset([*_BOOT_PARTS, *_OTHER_PARTS, *_READ_BY_PART])
_HOOKS_THAT_ADD_TEXT = ("SessionStart", "UserPromptSubmit")


class _Shape(Part):
    system: str | list[ResultBlock] | None = None
    tools: list[Raw] | None = None


class _Tool(Part):
    name: str = ""
    defer_loading: bool | None = None


_SHAPES = LineDecoder(_Shape)
_TEXT = json.Decoder()
_TOOLS = LineDecoder(_Tool)


def length_of(content: str | list[Block] | list[ResultBlock] | None) -> int:
    if isinstance(content, list):
        return sum([len(b.text) if b.text else _STANDS_FOR_CHARS.get(b.type or "", 0) for b in content])
    return len(content) if content else 0


def skill_name(said: str | None) -> str:
    name = (said or "").strip().removeprefix("/")
    return name if is_one_word(name) else ""


def add(thread: Thread, chars: int, label: str) -> None:
    if chars:
        thread.intake.append((chars, label))
        if len(thread.intake) > _MOST_PIECES:
            thread.intake = _summed(thread.intake)


def add_result(thread: Thread, call_id: str, chars: int, label: str, has_failed: bool) -> None:
    # Even an empty result has a few tokens of wrapping.
    add(thread, chars or 1, label + FAILED * has_failed)
    if chars >= _WORTH_CLEARING:
        remember(thread.results, call_id[_ID_END:], (chars, label), MOST_REMEMBERED)


def clear_results(thread: Thread, call_ids: list[str]) -> None:
    for call_id in call_ids:
        if result := thread.results.pop(call_id[_ID_END:], None):
            add(thread, -result[0], result[1])


def start_again(thread: Thread) -> None:
    """After a compaction the context holds only the boot and what follows."""
    thread.booted, thread.intake, thread.results = False, [], {}


def take(thread: Thread) -> str:
    """The intake of the step that has just begun."""
    pieces, thread.intake = thread.intake, []
    if not thread.booted:
        boot = [(chars, label) for label, chars in thread.shape.items()]
        boot += [piece for piece in pieces if piece[1].startswith("boot")]
        pieces = _summed(boot) + [piece for piece in pieces if not piece[1].startswith("boot")]
        thread.booted = True
    elif len(pieces) == 1:
        return f"{pieces[0][0]}\t{pieces[0][1]}"
    return "\n".join([f"{chars}\t{label}" for chars, label in pieces])


def _summed(pieces: list[tuple[int, str]]) -> list[tuple[int, str]]:
    sums: dict[tuple[str, bool], int] = {}
    for chars, label in pieces:
        kind = label, chars > 0
        sums[kind] = sums.get(kind, 0) + chars
    return [(chars, label) for (label, _), chars in sums.items()][: _MOST_PIECES // 2]


def set_shape(thread: Thread, shape: Raw) -> None:
    """Notes the system prompt and the tools' definitions. What they gain after the boot came in like any piece."""
    parts = _parts_of_shape(bytes(shape))
    if thread.booted and thread.shape:
        for label, chars in parts.items():
            add(thread, max(chars - thread.shape.get(label, 0), 0), "other" + label.removeprefix("boot"))
    thread.shape = parts


@lru_cache(maxsize=32)
def _parts_of_shape(text: bytes) -> dict[str, int]:
    shape = _SHAPES.decode(text) or _Shape()
    parts = Counter({piece_label("boot", _SYSTEM_PROMPT): length_of(shape.system)})
    for definition in shape.tools or ():
        tool = _TOOLS.decode(definition)
        if tool and not tool.defer_loading:
            parts[definitions_label("boot", server_of(tool.name), tool.name)] += len(definition)
    return dict((+parts).most_common(_MOST_PIECES // 2))


def reaches_the_model(attachment: Attachment) -> bool:
    """For older clients, which do not log the text that the model got."""
    if attachment.type == "hook_success":
        return attachment.hookEvent in _HOOKS_THAT_ADD_TEXT
    return attachment.type in _WITH_TEXT


def add_attachment(thread: Thread, record: Record, attachment: Attachment) -> None:
    kind = attachment.type or ""
    source: IntakeSource = "other" if thread.booted else "boot"
    chars = 0
    for part in record.rendered or ():
        chars += length_of(part.content)

    if kind in _BOOT_PARTS:
        skills = _listed_skills(attachment) if kind == "skill_listing" else []
        for name, length in skills:
            add(thread, length, piece_label(source, _BOOT_PARTS[kind], name))
        rest = (chars or _logged_length(attachment)) - sum(length for _, length in skills)
        add(thread, max(rest, 0), piece_label(source, _BOOT_PARTS[kind]))
    elif kind in _OTHER_PARTS:
        add(thread, chars or _logged_length(attachment), piece_label("other", _OTHER_PARTS[kind]))
    elif kind == "deferred_tools_delta":
        names = attachment.addedLines or []
        servers = _summed([(len(name) + 1, server_of(name)) for name in names if name.startswith("mcp__")])
        for length, server in servers:
            add(thread, length, definitions_label(source, server))
        rest = (chars or len("\n".join(names))) - sum(length for length, _ in servers)
        add(thread, max(rest, 0), definitions_label(source, ""))
    elif kind == "mcp_instructions_delta":
        for server, block in zip(attachment.addedNames or (), attachment.addedBlocks or (), strict=False):
            add(thread, len(block), definitions_label(source, as_in_a_tools_name(server)))
    elif kind == "invoked_skills":
        for skill in attachment.skills or ():
            add(thread, length_of(skill.content), piece_label("skill", skill_name(skill.name)))
    elif kind == "queued_command":
        add(thread, chars or length_of(attachment.prompt), PROMPT)
    else:
        add(thread, chars, OTHER)


def _listed_skills(listing: Attachment) -> list[tuple[str, int]]:
    """The longest entries that a setting can hide, with their lengths."""
    text = listing.content and _TEXT.decode(listing.content)
    names = {name for name in listing.names or () if _HIDEABLE.fullmatch(name)}
    entries = _BULLET.split(text) if isinstance(text, str) else []
    lengths = Counter({entry.partition(": ")[0]: len(entry) + 2 for entry in entries})
    return [(name, length) for name, length in lengths.most_common() if name in names][:_MOST_SKILLS]


def _logged_length(attachment: Attachment) -> int:
    as_json = len(attachment.content) + len(attachment.snippet) + len(attachment.files)
    # An empty value is at most `null`.
    return (as_json if as_json > 4 else 0) + sum(map(len, attachment.addedLines or ()))
