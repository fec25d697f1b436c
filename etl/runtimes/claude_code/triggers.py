"""What a user line's text says: why a seat woke, and which seat it is."""

import re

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
_WATCHDOG = ("[OpenRig watchdog scheduler", "Idle-seat gate reminder:", "Workflow keepalive:")
_PASTED = re.compile(r"\s*(?:<pasted_content[^>]{0,200}>\s*)?")
_ENVELOPE = re.compile(r"From: *(\S*)[^\n]*\nTo: [^\n]*\n(?:Sent: [^\n]*\n)?---\s*")
_TEAMMATE = re.compile(r"(?:[^\n]*\n\s*)?<teammate-message")
_IDENTITY = re.compile(r"^\s?- session: *(\S+)", re.MULTILINE)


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
    # OpenRig types into the terminal, so its messages claim to come from a person.
    if envelope := _ENVELOPE.match(text):
        if text.startswith("Queue handoff:", envelope.end()):
            return "queue"
        if text.startswith(_WATCHDOG, envelope.end()):
            return "watchdog"
        sender = envelope[1]
        return "human" if sender.startswith("human@") or sender.endswith("@external") else "agent_message"
    if text.startswith(_WATCHDOG):
        return "watchdog"
    if in_subagent:
        return "spawn"
    return "human" if origin in (None, "human") else "unknown"


def openrig_identity(text: str) -> str | None:
    start = text.find("OpenRig session identity:")
    match = _IDENTITY.search(text, start, start + 4000) if start >= 0 else None
    return match[1] if match else None
