"""Every case."""

from lab.cases import cache, pieces
from lab.cases.case import Case
from lab.clients.claude_code import ClaudeCode
from lab.clients.codex import Codex

CASES = [
    Case(ClaudeCode, "hour_cache", cache.short_pauses),
    Case(Codex, "shell_output", pieces.long_outputs),
]
