"""What a user line's text says: why a seat woke, and which seat it is."""

import re

from seatmeter.etl.classify import openrig
from seatmeter.etl.runtimes.claude_code.agents import NOTIFICATION
from seatmeter.etl.runtimes.claude_code.records import Record

_NO_TRIGGER = (
    "<local-command-stdout>",
    "<local-command-stderr>",
    "<local-command-caveat>",
    "<bash-stdout>",
    "<bash-stderr>",
    "[Request interrupted",
)
_PASTED = re.compile(r"\s*(?:<pasted_content[^>]{0,200}>\s*)?")
_TEAMMATE = re.compile(r"(?:[^\n]*\n\s*)?<teammate-message")


def trigger_of(record: Record, text: str, in_subagent: bool) -> str | None:
    if record.isCompactSummary:
        return None
    if record.turnOrigin == "scheduled":
        return "scheduled"
    text = _PASTED.sub("", text[:2000], count=1)
    origin = record.origin.kind if record.origin else None
    if origin == "task-notification" or text.startswith(NOTIFICATION):
        return "task_notification"
    if text.startswith(_NO_TRIGGER):
        return None
    if _TEAMMATE.match(text):
        return "agent_message"
    if record.isMeta:
        return None
    if by_openrig := openrig.trigger(text):
        return by_openrig
    if in_subagent:
        return "spawn"
    return "human" if origin in (None, "human") else "unknown"
