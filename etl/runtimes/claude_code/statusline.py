"""Claude Code's status line: keeps the meter's reading for `sync`. Every import here is paid on each call."""

import json
import os
import sys
import time

FILE = "seatmeter-readings.jsonl"

_FULL_BYTES = 128 << 10
# Twice as long as Claude Code keeps the transcripts that a reading would be set against.
_KEPT_SECONDS = 60 * 86_400
_LABELS = {"seven_day": "week", "five_hour": "5h"}

Limits = dict[str, dict[str, float]]


def status_line(command: list[str], now: float | None = None) -> None:
    """Prints a short line, or lets the user's own `command` print one. No fault gets out."""
    given = sys.stdin.buffer.read() if sys.stdin and not sys.stdin.isatty() else b""
    session, limits = _parse(given)
    line = " | ".join(f"{_LABELS[name]} {limit['used_percentage']:.0f}%" for name, limit in limits.items())
    if limits:
        try:
            _keep(session, limits, now or time.time())
        except OSError as error:
            print(f"{error.filename}: {error.strerror}. The reading was not kept.", file=sys.stderr)
    command = command[1:] if command[:1] == ["--"] else command
    if not (command and _pass_on(command, given)):
        print(line or "week ?")


def _parse(given: bytes) -> tuple[str, Limits]:
    try:
        status = json.loads(given)
    except (ValueError, RecursionError):
        return "", {}
    limits: Limits = {}
    for name in _LABELS:
        limit = _field(_field(status, "rate_limits"), name)
        percent, resets_at = _field(limit, "used_percentage"), _field(limit, "resets_at")
        if isinstance(percent, int | float) and not isinstance(percent, bool) and 0 <= percent <= 1000:
            limits[name] = {"used_percentage": round(percent, 1)}
            if isinstance(resets_at, int | float) and 1.7e9 < resets_at < 4e9:
                limits[name]["resets_at"] = round(resets_at / 60) * 60
    session = _field(status, "session_id")
    return session[:100] if isinstance(session, str) and session.isascii() else "", limits


def _field(value: object, name: str) -> object:
    return value.get(name) if isinstance(value, dict) else None


def _keep(session: str, limits: Limits, now: float) -> None:
    named = os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR", ""))
    # The variable can list several folders. A folder made with the whole list as its name would hide them from `sync`.
    first = named if os.path.isdir(named) else named.strip(", ").partition(",")[0]
    folder = os.path.join(os.path.expanduser(first or "~/.claude"), "projects")
    os.makedirs(folder, exist_ok=True)
    whose = f'"sessionId": {json.dumps(session)}, '.encode()
    line_end = whose + f'"rate_limits": {json.dumps(limits)}}}\n'.encode()
    stamp = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now))
    # One unbuffered write in append mode, so the lines of sessions that run side by side do not mix.
    with open(os.path.join(folder, FILE), "a+b", buffering=0) as file:
        file.seek(0)
        kept = file.read()
        if kept.startswith(line_end, max(kept.rfind(whose), 0)):
            return
        torn = b"\n" if kept and not kept.endswith(b"\n") else b""
        file.write(torn + f'{{"type": "seatmeter-reading", "timestamp": "{stamp}", '.encode() + line_end)
    if len(kept) > _FULL_BYTES:
        _set_aside(folder, now)


def _set_aside(folder: str, now: float) -> None:
    """A full file gets another name, under which `sync` still finds it."""
    prefix = FILE.removesuffix(".jsonl") + "-"
    os.rename(os.path.join(folder, FILE), os.path.join(folder, f"{prefix}{now:.0f}-{os.getpid()}.jsonl"))
    for file in os.scandir(folder):
        if file.name.startswith(prefix) and file.stat().st_mtime < time.time() - _KEPT_SECONDS:
            os.remove(file)


def _pass_on(command: list[str], given: bytes) -> bool:
    """Whether the command could be run. A single word is a shell line, as in Claude Code's own setting."""
    arguments = ["/bin/sh", "-c", *command] if len(command) == 1 else command
    # Importing `subprocess` would cost as much as all the rest.
    reading, writing = os.pipe()
    try:
        actions = [(os.POSIX_SPAWN_DUP2, reading, 0)]
        child = os.posix_spawnp(arguments[0], arguments, os.environ, file_actions=actions)
    except (OSError, ValueError) as error:
        print(f"{arguments[0]}: {error}. Correct the command after `statusline`.", file=sys.stderr)
        return False
    os.close(reading)
    try:
        with open(writing, "wb") as pipe:
            pipe.write(given)
    except BrokenPipeError:
        pass  # A command need not read its input.
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) not in (126, 127)
