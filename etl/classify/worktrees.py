"""Tells from a folder's path whose worktree it is. Both privacy and repositories rest on this."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

# Where tools keep worktrees away from their repository. The next name in the path is the repository's, or else an id.
# A `*` stands for part of one name, and `~` for a home folder. The first that matches counts.
TOOL_FOLDERS = (
    "*codex*/worktrees/*",
    "*vibe-kanban*/worktrees/*",
    "conductor/workspaces",
    "conductor/repos",
    ".cursor/worktrees",
    ".claude-worktrees",
    ".local/share/opencode/worktree",
    "~/.*/worktrees",
    "~/.config/*/worktrees",
    "~/.*-worktrees",
    "~/.worktrees",
    "~/worktrees",
)
# Claude Code's name for the project of any worktree here holds one of these words.
PROJECT_WORDS = "worktree|conductor-workspaces|conductor-repos"
HOME = r"/root|/(?:home|users)/[^/]+"

# shop/.worktrees/x, shop/.claude/worktrees/x, shop.worktrees/x and shop-worktrees/x.
_NEAR_ITS_REPOSITORY = re.compile(r"(?:/\.claude/|/\.?|[._-])worktrees(?=/)")
# The desktop apps make a folder for each chat that has no project. Codex names it after the first prompt.
_CHATS = re.compile(r"(.*[/\\](?:Documents[/\\]Codex(?=[/\\]\d{4}-\d\d-\d\d|$)|local-agent-mode-sessions\b))")


class ToolsWorktree(NamedTuple):
    """`checkout` is its path up to the repository's `name`. Nothing in the path says where that repository lies."""

    checkout: str
    name: str


def tools_worktree(folder: str) -> ToolsWorktree | None:
    path = plain_path(folder)
    found = _tool_folders(os.path.expanduser("~")).search(path)
    return ToolsWorktree(path[: found.end()], found[1]) if found else None


def checkout_path(folder: str) -> str:
    """The folder with forward slashes, and without the part that names a worktree."""
    worktree = tools_worktree(folder)
    return worktree.checkout if worktree else _NEAR_ITS_REPOSITORY.split(plain_path(folder))[0]


def folder_of_chats(folder: str) -> str | None:
    """The folder in which an app keeps the chats that have no project, if this one lies in it."""
    found = _CHATS.match(folder)
    return found[1] if found else None


def possible_originals(folder: str) -> list[str]:
    """The folders that this one may be a copy of, if it lies in a worktree near its repository."""
    above, *below = _NEAR_ITS_REPOSITORY.split(plain_path(folder), maxsplit=1)
    # The name after `worktrees` is the worktree's own, or the repository's, as in src/worktrees/shop/x.
    return [path for rest in below for path in (above + rest, above + re.sub("^/[^/]*", "", rest))]


def is_named_for_a_branch(name: str, branches: Iterable[str]) -> bool:
    """As in `git worktree add ../shop-fix-cart -b fix/cart`."""
    return any(_with_dashes(name).endswith("-" + _with_dashes(branch)) for branch in branches)


def possible_neighbours(folder: str) -> Iterator[tuple[str, str]]:
    """Each way to read the folder as a worktree beside its repository: /src/shop-fix/api as /src/shop and -fix."""
    path = plain_path(folder)
    for cut in re.finditer(r"(?<=[^/])(?=([._-][^/]+))", path):
        yield path[: cut.start()], cut[1]


def plain_path(path: str) -> str:
    """Windows writes a drive's letter in either case."""
    return re.sub(r"^[A-Z]:", lambda drive: drive[0].lower(), path.replace("\\", "/")).rstrip("/")


def _with_dashes(name: str) -> str:
    return re.sub(r"[/._]", "-", name)


@cache
def _tool_folders(own_home: str) -> re.Pattern[str]:
    home = f"(?:{HOME}|{re.escape(own_home.rstrip('/') or '/root')})"
    # A search finds the match that starts first, so each choice starts at the path's beginning to keep their order.
    choices = (
        ".*?" + (home if folder[0] == "~" else "/") + re.escape(folder.removeprefix("~")).replace(r"\*", "[^/]*")
        for folder in TOOL_FOLDERS
    )
    return re.compile(f"^(?:{'|'.join(choices)})/([^/]+)", re.IGNORECASE)
