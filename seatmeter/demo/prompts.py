"""The prompts that wake a seat, one form for each trigger."""

from typing import NamedTuple


class Prompt(NamedTuple):
    trigger: str
    text: str
    fields: dict[str, object]


# OpenRig types into the terminal, so its prompts claim a human origin too.
_TYPED: dict[str, object] = {"origin": {"kind": "human"}, "promptSource": "typed"}


def human(text: str) -> Prompt:
    return Prompt("human", text, _TYPED)


def identity(session: str) -> Prompt:
    text = f"OpenRig session identity:\n- session: {session}\n\nRead your role, then wait for work."
    return Prompt("script", text, _TYPED)


def agent_message(sender: str, recipient: str, body: str) -> Prompt:
    return Prompt("agent_message", f"From: {sender}\nTo: {recipient}\n---\n{body}", _TYPED)


def queue(sender: str, recipient: str, body: str) -> Prompt:
    return agent_message(sender, recipient, f"Queue handoff: {body}")._replace(trigger="queue")


def watchdog() -> Prompt:
    return Prompt("watchdog", "[OpenRig watchdog scheduler] Check the queue for stalled work.", _TYPED)


def scheduled(text: str) -> Prompt:
    return Prompt("scheduled", text, {"turnOrigin": "scheduled", "isMeta": True})


def spawn(text: str) -> Prompt:
    return Prompt("spawn", text, {})


def task_notification(agent_id: str, tool_use_id: str, tokens: int, duration_ms: int) -> Prompt:
    text = (
        f"<task-notification>\n<task-id>{agent_id}</task-id>\n<tool-use-id>{tool_use_id}</tool-use-id>\n"
        "<status>completed</status>\n<summary>The agent has finished.</summary>\n"
        f"<usage><subagent_tokens>{tokens}</subagent_tokens>"
        f"<duration_ms>{duration_ms}</duration_ms></usage>\n</task-notification>"
    )
    return Prompt("task_notification", text, {"origin": {"kind": "task-notification"}, "promptSource": "system"})
