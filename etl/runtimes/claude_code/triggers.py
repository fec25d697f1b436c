"""Why a seat woke, from a user line that is no tool's result."""

import re

from seatmeter.etl.classify import openrig
from seatmeter.etl.runtimes.claude_code.agents import NOTIFICATION
from seatmeter.etl.runtimes.claude_code.records import PromptOrigin, Record

# The client's own words about a command that it ran itself.
LOCAL_OUTPUT = (
    "<local-command-stdout>",
    "<local-command-stderr>",
    "<local-command-caveat>",
    "<bash-stdout>",
    "<bash-stderr>",
    "[Request interrupted",
)
_PASTED = re.compile(r"\s*(?:<pasted_content[^>]{0,200}>\s*)?")
_FROM_AN_AGENT = re.compile(r"(?:[^\n]*\n\s*)?<(?:teammate|cross-session)-message")
_NO_ORIGIN = PromptOrigin()


def unwrapped(text: str) -> str:
    """The prompt as it was typed or pasted."""
    wrapping = _PASTED.match(text)
    return text[wrapping.end() if wrapping else 0 :].rstrip().removesuffix("</pasted_content>")


def trigger_of(record: Record, text: str, in_subagent: bool, is_first: bool) -> str | None:
    if record.isCompactSummary:
        return None
    if record.turnOrigin == "scheduled" or record.scheduledTaskId:
        return "scheduled"
    text = unwrapped(text[:20_000])
    origin = record.origin or _NO_ORIGIN
    source = origin.kind or record.turnOrigin
    if source in ("task-notification", "task_notification") or text.startswith(NOTIFICATION):
        return "task_notification"
    if source == "peer":
        # With these it is a subagent's report.
        return "task_notification" if origin.senderTaskId or origin.handback else "agent_message"
    if text.startswith(LOCAL_OUTPUT):
        return None
    if _FROM_AN_AGENT.match(text):
        return "agent_message"
    if source not in (None, "human", "sdk"):
        return "spawn" if in_subagent and is_first else "unknown"
    if record.isMeta:
        return None
    if by_openrig := openrig.trigger(text):
        return by_openrig
    if in_subagent:
        return "spawn"
    if record.turnOrigin == "sdk" or (source is None and _is_from_sdk(record)):
        return "script"
    return "unknown" if source is None and record.promptSource == "system" else "human"


def _is_from_sdk(record: Record) -> bool:
    """Older clients do not say where a turn came from, but only how the client was started."""
    return record.promptSource == "sdk" or (record.entrypoint or "").startswith("sdk")
