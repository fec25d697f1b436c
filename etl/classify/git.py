"""What a shell line or a server's tool, and its output, say about branches, commits and pull requests."""

import re
from collections.abc import Set

from seatmeter.etl.rows.names import clean, pull_request_in

_OPENS_PULL_REQUEST = frozenset({"$gh pr create", "$glab mr create"})
_TOOLS_THAT_OPEN_ONE = ("create_pull_request", "create_merge_request")
_CHECK_ONE_OUT = frozenset({"$gh pr checkout", "$glab mr checkout"})
_NO_NEW_COMMIT = re.compile(r"\bcommit\b[^\n;&|]{0,200}? --(?:amend|dry-run|help)\b")
# An output can lie inside JSON, where a line starts after a quote or an escaped newline. The first line is given a
# newline too, since a search for ^ would stop at every character.
_LINE = r'(?:\n|"|\\n)'
_COMMITTED = re.compile(rf"{_LINE}\[[^\s\]]{{1,200}}(?: HEAD| \(root-commit\))? ([0-9a-f]{{7,40}})] ")
_NAMED_BRANCH = re.compile(
    rf"{_LINE}(?:\[([^\s\]]{{1,200}})(?: \(root-commit\))? [0-9a-f]{{7,40}}] "
    r"""|(?:Switched to (?:a new |and reset )?branch|Already on) '([^\s']{1,200})'"""
    r"""|On branch ([^\s\\"]{1,200})(?:$|\\n)|## ([^\s\\"]{1,200}?)\.\.\.origin/)""",
    re.MULTILINE,
)
_HEAD = re.compile(
    r"""(?:\s--(?:head|source-branch)[= ]|\b(?:head|head_branch|source_branch)"?: ?)["']?(?:[\w-]+:)?"""
    r"""([\w./-]{1,200})(?=["'\s]|$)"""
)
_URL_FIELD = re.compile(r'(?:url|URL)\\*": ?\\*"([^"\\]{1,500})')
_CHECKOUT = re.compile(r"\b[pm]r checkout\b([^\n;&|]{0,300})")
_NUMBER = re.compile(r"""\s["']?#?(\d{1,9})\b""")
_REPOSITORY = re.compile(r"(?:\s-R|\s--repo)[= ]([\w.-]+/[\w.-]+)")
_FETCHED_FROM = re.compile(rf"{_LINE}From \S{{1,200}}?[:/]([\w.-]+/[\w.-]+?)(?:\.git)?(?:$|\\n)", re.MULTILINE)
_WORKTREE_ADD = re.compile(r"\bworktree add\s([^\n;&|>$`]{1,500})(?![^\n;&|]*\$)")


def names_branch(line: str, actions: Set[str]) -> bool:
    """Whether Git will say in this line's output which branch it is on."""
    switches = "$git" in actions and ("checkout" in line or "switch" in line)
    return switches or "$git status" in actions or not _CHECK_ONE_OUT.isdisjoint(actions)


def branch_in(output: str) -> str | None:
    """The last branch that Git names, for the clients that log none."""
    named = _NAMED_BRANCH.findall("\n" + output[:20_000])
    return clean("".join(named[-1])) if named else None


def worktree_added(line: str, actions: Set[str]) -> tuple[str, str] | None:
    """The path and the branch of a worktree that the line adds."""
    found = "$git" in actions and "worktree" in line and _WORKTREE_ADD.search(line)
    if not found:
        return None
    words = iter(word.strip("'\"") for word in re.findall(r"""'[^']*'|"[^"]*"|\S+""", found[1].removesuffix(" 2")))
    branch, plain = None, []
    for word in words:
        if word in ("-b", "-B", "-d", "--detach"):
            branch = next(words, "") if word in ("-b", "-B") else ""
        elif not word.startswith("-"):
            plain.append(word)
    if branch is None and plain:
        branch = plain[1].removeprefix("origin/") if plain[1:] else plain[0].rstrip("/").rpartition("/")[2]
    return (plain[0], branch or "") if plain else None


def commits(line: str, actions: Set[str]) -> bool:
    """Whether the shell line, which has these actions, tries to make a new commit."""
    return "$git commit" in actions and not _NO_NEW_COMMIT.search(line)


def commits_in(output: str) -> list[str]:
    """The hashes of the commits that Git reports."""
    return _COMMITTED.findall("\n" + output)


def did_commit(output: str, failed: bool) -> bool:
    """Git's own word comes first, since a line can fail after its commit, as when the push is refused."""
    return not failed or bool(commits_in(output))


def opens_pull_request(actions: Set[str]) -> bool:
    return not _OPENS_PULL_REQUEST.isdisjoint(actions) or any(map(tool_opens_pull_request, actions))


def tool_opens_pull_request(tool: str) -> bool:
    return tool.endswith(_TOOLS_THAT_OPEN_ONE)


def head_in(call: str) -> str:
    """The branch that a shell line or a tool's input opens a pull request from, or '' if it names none."""
    found = _HEAD.search(call)
    return found[1] if found else ""


def opened_in(output: str) -> str | None:
    """A server gives the new pull request's address in its first field for one. A command prints it last."""
    in_fields = map(pull_request_in, _URL_FIELD.findall(output, 0, 20_000))
    return next(filter(None, in_fields), None) or pull_request_in(output)


def checks_out(line: str, actions: Set[str]) -> str:
    """The pull request that the line checks out, as owner/repository#72 or else as #72, or ''."""
    found = not _CHECK_ONE_OUT.isdisjoint(actions) and _CHECKOUT.search(line)
    if not found:
        return ""
    number, repository = _NUMBER.search(found[1]), _REPOSITORY.search(line)
    return pull_request_in(found[1]) or (f"{repository[1] if repository else ''}#{number[1]}" if number else "")


def checked_out(pull_request: str, output: str, remote: str = "") -> str | None:
    """The whole name of what `checks_out` gave, if Git's output or the checkout's remote supplies the repository."""
    if not pull_request.startswith("#"):
        return clean(pull_request)
    fetched = _FETCHED_FROM.search("\n" + output[:20_000])
    repository = fetched[1] if fetched else remote
    return clean(repository + pull_request) if repository else None
