"""Which thread a rollout logs, where it came from, and which of its turns are its own."""

import os
import re
from datetime import datetime

from seatmeter.etl.rows.evidence import Context, Evidence
from seatmeter.etl.rows.names import clean, clean_label
from seatmeter.etl.runtimes.codex import logins
from seatmeter.etl.runtimes.codex.records import Payload, SubagentSource, ThreadSource
from seatmeter.etl.runtimes.codex.state import RolloutThread

_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_REMOTE = re.compile(r"(?:[\w+]+://)?+[\w.-]+(?>:\d+/|[:/])(?:[^/]*/)*?([\w.~-]+/[\w.-]+?)(?:\.git)?/?")
_TIME_IN_AN_ID = 13


def id_in_name(path: str) -> str | None:
    found = _UUID.search(os.path.basename(path))
    return found[0] if found else None


def open_thread(meta: Payload, id: str, at: datetime | None, evidence: Evidence) -> tuple[RolloutThread, Context]:
    """Reads a rollout's opening line, and notes its facts."""
    subagent = meta.source.subagent if isinstance(meta.source, ThreadSource) else None
    spawn = subagent.thread_spawn if isinstance(subagent, SubagentSource) else None
    parent = (spawn and spawn.parent_thread_id) or meta.parent_thread_id
    root = meta.session_id if isinstance(meta.session_id, str) and meta.session_id != id else None
    thread = RolloutThread(
        id=id,
        session_id=clean(root or parent or id) if subagent else id,
        agent_id=id if subagent else "",
        version=clean_label(meta.cli_version),
        creator=logins.creator(meta),
        login=logins.first_login(meta),
        by_schedule=meta.thread_source == "automation",
        by_script=meta.source in ("exec", "mcp"),
        is_fork=bool(meta.forked_from_id),
        continues=bool(meta.history_base and meta.history_base.thread_id == id),
    )
    context = evidence.context(thread.session_id, thread.agent_id)
    if subagent:
        role = subagent if isinstance(subagent, str) else (spawn.agent_role if spawn else subagent.other)
        context.note("agent_type", role or "default")
        if parent:
            context.note("parent", parent)
    if meta.forked_from_id:
        context.note("forked_from", meta.forked_from_id)
    elif at and not meta.history_base:
        # Only a thread that starts with no history has a boot.
        context.note("root", "", at)
    if meta.git and (repository := repository_of(meta.git.repository_url or "")):
        context.note("repository", repository, at)
    return thread, context


def repository_of(remote: str) -> str | None:
    """The owner and name in a Git remote's address, and nothing else of it."""
    # A token can stand before the host, or after a question mark.
    address, *query = re.split(r"[?#]", remote, maxsplit=1)
    path = _REMOTE.fullmatch(address.rpartition("@")[2][:500])
    return path[1] if path and "@" not in "".join(query) else None


def is_before(turn_id: str, thread_id: str) -> bool | None:
    """Whether the turn began before the thread did. None unless both ids are UUIDv7, which start with their time."""
    if turn_id[14:15] != "7" or thread_id[14:15] != "7":
        return None
    return turn_id[:_TIME_IN_AN_ID] < thread_id[:_TIME_IN_AN_ID]
