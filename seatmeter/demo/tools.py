"""The tool calls that make each kind of step."""

import json
from typing import NamedTuple


class Tool(NamedTuple):
    kind: str
    name: str
    input: dict[str, object]
    # How the result begins, where Seatmeter reads something from it.
    says: str = ""
    # The size of its result, against what is usual for its kind.
    bulk: float = 1.0

    def marked_input(self, marker: str) -> dict[str, object]:
        if not marker:
            return self.input
        if self.name == "Bash":
            # As an argument, so that the line still runs the same programs.
            return {"command": f"{self.input['command']} {marker}", "description": marker}
        return {**self.input, "description": marker}


def _shell(kind: str, *commands: str) -> list[Tool]:
    return [Tool(kind, "Bash", {"command": command}) for command in commands]


def delegate(agent_type: str, *, background: bool = False) -> Tool:
    arguments = {"subagent_type": agent_type, "prompt": "Check your share.", "run_in_background": background}
    return Tool("delegate", "Agent", arguments)


def use_skill(name: str) -> Tool:
    return Tool("other", "Skill", {"skill": name})


def claim(item: str, handed_off_from: str) -> Tool:
    shown = json.dumps({"qitemId": item, "handedOffFrom": handed_off_from or None})
    return Tool("message", "Bash", {"command": f"rig queue claim {item}"}, says=shown)


def open_pull_request(address: str) -> Tool:
    return Tool("ship", "Bash", {"command": "gh pr create --fill"}, says=f"{address}\n")


TOOLS: dict[str, list[Tool]] = {
    "read": [
        Tool("read", "Read", {"file_path": "src/checkout/basket.py"}, bulk=2.2),
        Tool("read", "Read", {"file_path": "docs/payments.md", "offset": 40, "limit": 200}, bulk=1.3),
        Tool("read", "Grep", {"pattern": "def total", "path": "src"}, bulk=0.6),
        Tool("read", "Glob", {"pattern": "tests/**/*.py"}, bulk=0.2),
        Tool("read", "Bash", {"command": "git diff main"}, bulk=1.2),
        Tool("read", "Bash", {"command": "rg -n discount src"}, bulk=0.5),
    ],
    "edit": [
        Tool("edit", "Edit", {"file_path": "src/tax.py", "old_string": "net", "new_string": "gross"}),
        Tool("edit", "Edit", {"file_path": "src/stock.py", "old_string": "> 0", "new_string": ">= 0"}),
        Tool("edit", "Write", {"file_path": "src/refunds.py", "content": "WINDOW_DAYS = 30\n"}),
    ],
    "test": _shell("test", "pytest -q", "cd api && uv run pytest tests", "CI=1 timeout 600 npm test"),
    "ship": _shell("ship", "git add -u && git commit -m 'Round once'", "git push", "git commit -am 'Add a test'"),
    "shell": _shell("shell", "docker compose up -d", "npm install", "python scripts/seed.py"),
    "message": [Tool("message", "SendMessage", {"to": "lead", "message": "Ready for review."})],
    "wait": [Tool("wait", "TaskList", {}), *_shell("wait", "rig queue list", "sleep 20")],
    "tracker": [Tool("other", "mcp__tracker__search", {"query": "is:open"})],
}

# Codex reads and sends messages through the shell.
CODEX_TOOLS = TOOLS | {
    "read": _shell("read", "cat src/basket.py", "sed -n 1,240p src/tax.py", "git diff main", "rg -n discount src"),
    "message": _shell("message", "rig send dev-lead@shop reviewed"),
    "wait": _shell("wait", "rig queue list"),
}
