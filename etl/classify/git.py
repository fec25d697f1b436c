"""What a shell line and its output say about commits and pull requests."""

import re
from collections.abc import Set

_OPENS_PULL_REQUEST = frozenset({"$gh pr create", "$glab mr create"})
_NO_NEW_COMMIT = re.compile(r"\bcommit\b[^\n;&|]{0,200}? --(?:amend|dry-run|help)\b")
_COMMITTED = re.compile(r"^\[[^\s\]]+(?: HEAD| \(root-commit\))? [0-9a-f]{7,40}\] ", re.MULTILINE)
_NAMED_BRANCH = re.compile(
    r"^(?:\[([^\s\]]{1,200})(?: \(root-commit\))? [0-9a-f]{7,40}] "
    r"|Switched to (?:a new )?branch '([^\s']{1,200})'|On branch (\S{1,200})$|## (\S{1,200}?)\.\.\.origin/)",
    re.MULTILINE,
)


def names_branch(line: str, actions: Set[str]) -> bool:
    """Whether Git will say in this line's output which branch it is on."""
    return "$git status" in actions or ("$git" in actions and ("checkout" in line or "switch" in line))


def branch_in(output: str) -> str | None:
    """The last branch that Git names, for the clients that log none."""
    named = _NAMED_BRANCH.findall(output, 0, 4000)
    return "".join(named[-1]) if named else None


def commits(line: str, actions: Set[str]) -> bool:
    """Whether the shell line, which has these actions, tries to make a new commit."""
    return "$git commit" in actions and not _NO_NEW_COMMIT.search(line)


def opens_pull_request(actions: Set[str]) -> bool:
    return not _OPENS_PULL_REQUEST.isdisjoint(actions)


def did_commit(output: str, failed: bool) -> bool:
    """Git's own word comes first, since a line can fail after its commit, as when the push is refused."""
    return not failed or bool(_COMMITTED.search(output))
