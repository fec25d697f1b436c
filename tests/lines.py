"""Single transcript lines, for tests that need exact counts."""

import uuid
from datetime import UTC, datetime, timedelta

MONDAY = datetime(2026, 12, 14, 9, tzinfo=UTC)


def _line(type, at, session, fields):
    """`at` is a time, its ISO text, or seconds after MONDAY."""
    if isinstance(at, int | float):
        at = MONDAY + timedelta(seconds=at)
    stamp = at if isinstance(at, str) else at.isoformat()
    line = {"type": type, "timestamp": stamp, "sessionId": session, "cwd": "/work/shop", **fields}
    return line | {"isSidechain": True} if "agentId" in fields else line


def step(
    at=0, session="s1", *, input=0, read=0, write=0, hour=True, output=100, model="claude-opus-4-8", tools=(),
    text=None, id=None, usage=None, message=None, **fields,
):  # fmt: skip
    """A tool is a name, `$ a shell line`, or a whole content block."""
    content = [{"type": "text", "text": text}] if text else []
    for tool in tools:
        if isinstance(tool, str):
            name, given = ("Bash", {"command": tool[2:]}) if tool.startswith("$ ") else (tool, {})
            tool = {"type": "tool_use", "id": f"toolu_{uuid.uuid4().hex}", "name": name, "input": given}
        content.append(tool)
    counts = {
        "input_tokens": input,
        "cache_read_input_tokens": read,
        "cache_creation_input_tokens": write,
        "cache_creation": {"ephemeral_1h_input_tokens": write if hour else 0},
        "output_tokens": output,
    }
    body = {
        "id": f"msg_01{id:A>22}" if id else f"msg_{uuid.uuid4().hex[:24]}",
        "model": model,
        "content": content,
        "stop_reason": "end_turn",
        "usage": counts | (usage or {}),
    }
    return _line("assistant", at, session, {"message": body | (message or {}), **fields})


def prompt(at=0, session="s1", text="Fix the cart.", **fields):
    return _line("user", at, session, {"message": {"role": "user", "content": text}, **fields})


def tool_result(at=0, session="s1", result=None, call="toolu_1", output="done", failed=False, **fields):
    content = [{"type": "tool_result", "tool_use_id": call, "content": output, "is_error": failed}]
    return prompt(at, session, content, toolUseResult=result, **fields)


def compaction(at=0, session="s1", **fields):
    return _line("system", at, session, {"subtype": "compact_boundary", "parentUuid": None, **fields})


def seat(name, session="s1"):
    """Names a session's seat, as `claude --agent` does."""
    return {"type": "agent-setting", "agentSetting": name, "sessionId": session}


def call(name, id="toolu_1", **given):
    """A tool's call, for a step's `tools`."""
    return {"type": "tool_use", "id": id, "name": name, "input": given}


def attachment(type, at=0, session="s1", rendered=None, **given):
    fields = {"rendered": [{"content": rendered}]} if rendered else {}
    return _line("attachment", at, session, {"attachment": {"type": type, **given}, **fields})


def shape(system, tools, session="s1"):
    """The system prompt and the tools' definitions. `tools` maps each name to its description."""
    definitions = [{"name": name, "description": text} for name, text in tools.items()]
    body = {"system": [{"type": "text", "text": system}], "tools": definitions}
    return {"type": "api-request-shape", "sessionId": session, "shape": body}


def pull_request_link(number, repository="acme/shop", at=0, session="s1"):
    return _line("pr-link", at, session, {"prNumber": number, "prRepository": repository})
