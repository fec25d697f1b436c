"""OpenRig's wording. It types into a client's terminal, so its messages look as if a person wrote them."""

import re

from seatmeter.etl.rows.names import is_one_word

_WATCHDOG = (
    "[OpenRig watchdog scheduler",
    "Idle-seat gate reminder:",
    "Workflow keepalive:",
    "Workflow STUCK (",
    "Artifact pool ready:",
    "Artifact edge repair needed:",
)
_COMPACTIONS_AND_HANDOVERS = (
    "OpenRig automatic compaction",
    "OpenRig post-compaction",
    "Please respond to this normal user message now by restoring",
    "Now audit your compaction restore",
    "=== OpenRig seat handover",
)
# A seat is sent its role again when it is restored.
_ROLE = re.compile(r"# Role: [^\n]{1,60}\n")
_RECOVERED = "Recovered queue notification:"
_IDENTITY = "OpenRig session identity:"
_ENVELOPE = re.compile(r"From: *(?P<sender>\S*)[^\n]*\nTo: *(?P<to>\S*)[^\n]*\n(?:Sent: [^\n]*\n)?---\s*")
_QUEUE = re.compile(rf"Queue handoff:|Blocker [^\n]* resolved|Decision resolved on qitem-|{_RECOVERED}")
# `rig send` from outside any seat is from `<unknown sender>`.
_PERSON = re.compile(r"human(?:-[^@]*)?@.*|.*@external|<unknown")
_SESSION_LINE = re.compile(r"^\s?- session: *(\S+)", re.MULTILINE)
# A handover appends -h and eight characters to the seat's name.
_SEAT = re.compile(r"([^\s@]+-[^\s@]+@[^\s@]+?)(?:-h[0-9A-Za-z]{8})?")


def trigger(prompt: str) -> str | None:
    """The trigger that a prompt in OpenRig's wording stands for, or None for any other prompt."""
    if prompt.startswith(_RECOVERED):
        return "queue"
    envelope = _ENVELOPE.match(prompt)
    body = envelope.end() if envelope else 0
    if prompt.startswith(_WATCHDOG + _COMPACTIONS_AND_HANDOVERS, body):
        return "watchdog"
    if not envelope:
        return "script" if _starts_a_seat(prompt) else None
    if _QUEUE.match(prompt, body, body + 500):
        return "queue"
    return "human" if _PERSON.fullmatch(envelope["sender"]) else "agent_message"


def is_upkeep(prompt: str) -> bool:
    """Whether the prompt starts, restores, compacts or hands over a seat."""
    envelope = _ENVELOPE.match(prompt)
    return prompt.startswith(_COMPACTIONS_AND_HANDOVERS, envelope.end() if envelope else 0) or _starts_a_seat(prompt)


def _starts_a_seat(prompt: str) -> bool:
    return bool(_ROLE.match(prompt) or identity(prompt))


def identity(prompt: str) -> str | None:
    """The seat that OpenRig's first prompt to a session names."""
    start = prompt.find(_IDENTITY)
    line = _SESSION_LINE.search(prompt, start, start + 4000) if start >= 0 else None
    if not line:
        return None
    # A person's prompt can quote these lines, with any text in place of the name.
    return seat(line[1]) or (line[1] if is_one_word(line[1]) else None)


def addressee(prompt: str) -> str | None:
    """The seat that a message in OpenRig's envelope was sent to."""
    envelope = _ENVELOPE.match(prompt)
    return seat(envelope["to"]) if envelope else None


def seat(name: str) -> str | None:
    """The seat, if a session's name has OpenRig's shape of pod-member@rig."""
    match = _SEAT.fullmatch(name) if len(name) <= 200 else None
    return match[1] if match else None
