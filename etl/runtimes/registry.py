"""The runtimes that Seatmeter reads."""

from collections.abc import Mapping, Sequence

from seatmeter.etl.classify.kinds import kinds_of_actions
from seatmeter.etl.runtimes.claude_code.runtime import ClaudeCode
from seatmeter.etl.runtimes.codex.runtime import Codex
from seatmeter.etl.runtimes.runtime import Runtime

# The first that owns a file reads it. Claude Code takes nearly any .jsonl file, so it comes last.
RUNTIMES: list[Runtime] = [Codex(), ClaudeCode()]


def runtime_of(path: str) -> Runtime | None:
    """The runtime that reads this file, or None if it is no transcript."""
    for runtime in RUNTIMES:
        if runtime.owns(path):
            return runtime
    return None


def action_kinds(tools: Mapping[str, Sequence[str]], programs: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """Each action's kind. The team's own tools and programs come on top of the built-in ones."""
    return kinds_of_actions([*(runtime.tools for runtime in RUNTIMES), tools], programs)
