"""The runtimes that Seatmeter reads."""

from collections.abc import Mapping, Sequence

from seatmeter.etl.classify.kinds import kinds_of_actions
from seatmeter.etl.runtimes.claude_code.runtime import ClaudeCode
from seatmeter.etl.runtimes.codex.runtime import Codex
from seatmeter.etl.runtimes.opencode.runtime import Opencode
from seatmeter.etl.runtimes.pi.runtime import Pi
from seatmeter.etl.runtimes.runtime import Database, Runtime

# The first that owns a file reads it. Claude Code takes nearly any .jsonl file, so it comes last.
RUNTIMES: list[Runtime] = [
    Opencode(),
    Pi(),
    Codex(),
    ClaudeCode(),
]


def runtime_of(path: str) -> Runtime | None:
    """The runtime that reads this file, or None if it is no transcript."""
    for runtime in RUNTIMES:
        if runtime.owns(path):
            return runtime
    return None


def holds_other_things(folder: str) -> bool:
    """Whether some client keeps anything but transcripts in this folder."""
    return any(folder.endswith(runtime.other_folders) for runtime in RUNTIMES)


def database_of(path: str) -> Database | None:
    """What reads this path, if it is a client's database or a session in one."""
    runtime = runtime_of(path)
    return runtime.database if runtime else None


def action_kinds(tools: Mapping[str, Sequence[str]], programs: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each action's kind. The team's own tools and programs come on top of the built-in ones."""
    return kinds_of_actions([*(runtime.tools for runtime in RUNTIMES), tools], programs)
