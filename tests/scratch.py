"""What a test or a benchmark may not inherit, since it leads to the developer's own files, database or keys."""

import os

PERSONAL = ("SEATMETER_", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "XDG_", "PI_", "OPENRIG_", "SSH_AUTH_SOCK")


def impersonal_environment():
    """The caller adds a HOME and a SEATMETER_HOME of its own."""
    return {name: value for name, value in os.environ.items() if not name.startswith(PERSONAL)}
