"""What a shell line and its output say about commits and pull requests."""

import re
from collections.abc import Set

_OPENS_PULL_REQUEST = frozenset({"$gh pr create", "$glab mr create"})
_NO_NEW_COMMIT = re.compile(r"\bcommit\b[^\n;&|]{0,200}? --(?:amend|dry-run|help)\b")
_COMMITTED = re.compile(r"^\[[^\s\]]+(?: HEAD| \(root-commit\))? [0-9a-f]{7,40}\] ", re.MULTILINE)


def commits(line: str, actions: Set[str]) -> bool:
    """Whether the shell line, which has these actions, tries to make a new commit."""
    return "$git commit" in actions and not _NO_NEW_COMMIT.search(line)


def opens_pull_request(actions: Set[str]) -> bool:
    return not _OPENS_PULL_REQUEST.isdisjoint(actions)


def did_commit(output: str, failed: bool) -> bool:
    """Git's own word comes first, since a line can fail after its commit, as when the push is refused."""
    return not failed or bool(_COMMITTED.search(output))
