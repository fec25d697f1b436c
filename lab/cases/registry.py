"""Every case."""

from lab.cases import bills, cache, pieces
from lab.cases.case import Case
from lab.clients.claude_code import ClaudeCode
from lab.clients.codex import Codex
from lab.clients.opencode import Opencode
from lab.clients.pi import Pi

CASES = [
    Case(ClaudeCode, "hour_cache", cache.short_pauses),
    Case(Codex, "shell_output", pieces.long_outputs),
    Case(Pi, "", bills.resumed_and_forked_in_pi),
    Case(Opencode, "", bills.delegated_and_forked_in_opencode),
]
