"""What people call each runtime."""

CLIENT_NAMES = {"claude_code": "Claude Code", "codex": "Codex"}
