"""Folds the folders that people work in into repositories.

The first of these names a folder's repository: a rule in the settings, the remote that the client logged, the
repository that the folder is a worktree or a subfolder of, and the folder's own name. Where the remotes show two
repositories of one name, each is named with its owner.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from seatmeter.db.database import Connection, sql_file
from seatmeter.etl.classify.worktrees import HOME, checkout_path, folder_of_chats, is_named_for_a_branch, plain_path
from seatmeter.settings.rules import RepositoryRule

_HOME = re.compile(f"(?:[a-z]:)?(?:{HOME})?", re.IGNORECASE)


class Folder(NamedTuple):
    machine: str
    project: str
    # As owner/name, or '' where the client logged none.
    remote: str


class _Checkout(NamedTuple):
    machine: str
    path: str

    @property
    def parent(self) -> "_Checkout":
        return _Checkout(self.machine, self.path.rpartition("/")[0])


def store_repositories(db: Connection, rules: Sequence[RepositoryRule]) -> bool:
    """Returns whether a folder that was known already has moved to another repository."""
    folders = db.execute(sql_file("summaries/folders")).fetchall()
    branches = {Folder(row.machine, row.project, row.remote): row.branches for row in folders}
    opened = {Folder(*row[:3]): row.repository for row in db.execute(sql_file("summaries/opened_in_folders"))}
    named = repositories_of(branches, {branch for row in folders for branch in row.main_branches}, rules, opened)
    rows = db.execute("select machine, project, remote, repository from project_repository")
    stored = {Folder(row.machine, row.project, row.remote): row.repository for row in rows}
    if named != stored:
        db.execute("delete from project_repository")
        with db.cursor().copy("copy project_repository (machine, project, remote, repository) from stdin") as copy:
            for folder, repository in named.items():
                copy.write_row((*folder, repository))
        db.execute("analyze project_repository")
    return any(named.get(folder) != repository for folder, repository in stored.items())


def repositories_of(
    branches: Mapping[Folder, Collection[str]],
    main_branches: set[str],
    rules: Sequence[RepositoryRule],
    opened: Mapping[Folder, str] = {},
) -> dict[Folder, str]:
    """`branches` are those that were worked on in each folder. Every repository has one of `main_branches`.

    `opened` has the repository, as owner/name, in which a folder's pull requests were opened.
    """
    checkouts = {folder: _Checkout(folder.machine, checkout_path(folder.project)) for folder in branches}
    seen: dict[_Checkout, set[str]] = defaultdict(set)
    remotes: dict[_Checkout, set[str]] = defaultdict(set)
    # A fork's pull requests are opened in the repository that it was forked from, and the two count as one.
    upstream = {folder.remote: name for folder, name in opened.items() if last_name(name) == last_name(folder.remote)}
    for folder, checkout in checkouts.items():
        seen[checkout] |= set(branches[folder]) - {"unknown"}
        remotes[checkout] |= {upstream.get(folder.remote, folder.remote)} - {""}
    roots = _roots(seen, main_branches)
    owned: dict[str, set[str]] = defaultdict(set)
    for known in set().union(*remotes.values()):
        owned[last_name(known)].add(known.lower())
    opened_in = {roots[checkouts[folder]]: name for folder, name in opened.items() if folder in checkouts}

    def repository(folder: Folder) -> str:
        own = checkouts[folder]
        root = roots[own]
        paths = plain_path(folder.project), own.path, root.path
        remote = upstream.get(folder.remote, folder.remote) or _the_only(remotes[own]) or _the_only(remotes[root])
        if ruled := _ruled(rules, paths):
            return ruled
        if not remote and not seen[own] and (folder_of_chats(own.path) or _HOME.fullmatch(own.path)):
            return "unknown"
        name = last_name(remote) or _name_of(root, main_branches) or folder.project
        whole = (remote or opened_in.get(root, "")).lower()
        return whole if len(owned[name]) > 1 and whole in owned[name] else name

    return {folder: repository(folder) for folder in branches}


def last_name(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".git")


def _name_of(checkout: _Checkout, main_branches: set[str]) -> str:
    """A bare repository's worktrees lie inside its folder, as in shop/main and shop/fix-cart."""
    is_bare = last_name(checkout.path) in main_branches and not _HOME.fullmatch(checkout.parent.path)
    return last_name((checkout.parent if is_bare else checkout).path)


def _roots(branches: Mapping[_Checkout, set[str]], main_branches: set[str]) -> dict[_Checkout, _Checkout]:
    """The checkout that each one is a subfolder or a worktree of, or else itself."""
    roots = {checkout: _outermost(checkout, branches) for checkout in branches}
    worktrees = {root for root in roots.values() if is_named_for_a_branch(root.path, branches[root] - main_branches)}
    by_branch: dict[tuple[str, str], set[_Checkout]] = defaultdict(set)
    by_parent: dict[_Checkout, set[_Checkout]] = defaultdict(set)
    for checkout, root in roots.items():
        if root not in worktrees and branches[checkout]:
            by_parent[root.parent].add(root)
            for branch in branches[checkout] - main_branches:
                by_branch[root.machine, branch].add(root)

    def origin(worktree: _Checkout) -> _Checkout:
        """`git worktree add ../fix-cart` leaves it beside its repository, and the two may share a branch."""
        sharing = [root for branch in branches[worktree] for root in by_branch[worktree.machine, branch]]
        # A branch with slashes makes folders of its own, as in shop/fix/cart.
        above = min((worktree.path.removesuffix(f"/{branch}") for branch in branches[worktree]), key=len)
        beside = by_parent[worktree.parent] or by_parent[_Checkout(worktree.machine, above)]
        prefixes = [root for root in beside if re.match(rf"{re.escape(root.path)}[._-]", worktree.path)]
        for candidates in (sharing, prefixes, beside):
            if _the_only({_name_of(root, main_branches) for root in candidates}):
                return min(candidates)
        return worktree

    origins = {worktree: origin(worktree) for worktree in worktrees}
    return {checkout: origins.get(root, root) for checkout, root in roots.items()}


def _outermost(checkout: _Checkout, branches: Mapping[_Checkout, set[str]]) -> _Checkout:
    """A subfolder shows the same branches as its repository. A home folder under git holds many repositories."""
    root, above = checkout, checkout.parent
    while not _HOME.fullmatch(above.path):
        if branches[checkout] & branches.get(above, set()):
            root = above
        above = above.parent
    return root


def _ruled(rules: Sequence[RepositoryRule], paths: Sequence[str]) -> str | None:
    """A rule covers the folders that it matches and all below them."""
    for rule in rules:
        glob = plain_path(os.path.expanduser(rule.cwd))
        if any(fnmatchcase(f"{path}/", f"{glob}/*") for path in paths):
            return rule.name
    return None


def _the_only(names: Collection[str]) -> str:
    return min(names) if len(names) == 1 else ""
