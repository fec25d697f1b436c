"""Keeps the names of a machine's private folders out of the database. Their steps still count."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import Any, LiteralString

from psycopg import sql

from seatmeter.db.database import Connection
from seatmeter.etl.classify.worktrees import (
    PROJECT_WORDS,
    is_named_for_a_branch,
    plain_path,
    possible_neighbours,
    possible_originals,
    tools_worktree,
)
from seatmeter.etl.load.folder_globs import folder_pattern, last_names, project_pattern
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.rows.tables import AGENT_TYPE_FACTS, EVIDENCE, NAMELESS_FACTS
from seatmeter.etl.rows.without_names import without_names
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.runtimes.runtime import Runtime
from seatmeter.etl.sources.files import printable

# A rule that starts with this marks a tool's worktree as work. A repository's name or a worktree's path follows it.
WORK = "!"
BUILT_IN_AGENTS = [name for runtime in RUNTIMES for name in runtime.client.built_in_agents]


# A project's folder, in a transcript's path or in a message that starts with a path and a colon.
_PROJECT = re.compile("(?<=/)(?:-|[A-Za-z]--)[^/:]*(?=/[^/]|:)")
_WORKTREES_PROJECT = re.compile(PROJECT_WORDS, re.IGNORECASE)


class Privacy:
    """A folder is private if it matches one of the globs, lies inside one that does, or is a worktree of either.

    The path of a worktree that a tool keeps does not say whose it is, so it is private unless a rule marks it as work.
    """

    def __init__(self, rules: Sequence[str]) -> None:
        globs = [rule for rule in rules if not rule.startswith(WORK)]
        work = {rule.removeprefix(WORK) for rule in rules if rule.startswith(WORK)}
        self._work_paths = {path for path in work if path.startswith("/")}
        self._work_projects = set(map(_dashed, self._work_paths))
        self._work_names = work - self._work_paths
        self._private_names = last_names(globs)
        self._folder, self._project = folder_pattern(globs), project_pattern(globs)
        self.work_digest = _digest(self._work_names) if globs else ""
        # Stored with each read position, so that a file that grows after the rules have changed is read from its start.
        self.digest = _digest(globs) + self.work_digest
        self._hidden_project = lru_cache(maxsize=4096)(self._hide_project)

    def is_private(self, folder: str, branches: Collection[str] = ()) -> bool:
        """`branches` are those that were worked on in the folder."""
        return bool(self.digest) and (
            any(map(self._matches, [folder, *possible_originals(folder)]))
            or self.is_unknown_worktree(folder)
            or any(is_named_for_a_branch(ending, branches) for ending in self.endings_beside_private(folder))
        )

    def is_unknown_worktree(self, folder: str) -> bool:
        """Whether the folder is private only because it is a tool's worktree that nothing marks as work."""
        worktree = tools_worktree(folder)
        if not worktree or self._matches(folder) or self._is_in_work_path(folder):
            return False
        return _is_among(worktree.name, self._private_names) or not _is_among(worktree.name, self._work_names)

    def endings_beside_private(self, folder: str) -> list[str]:
        """What the folder adds to a private one's name: `-fix` for ~/diary-fix. A worktree adds its branch."""
        return [ending for neighbour, ending in possible_neighbours(folder) if self._matches(neighbour)]

    def rules_from_git(self, git_folders: Mapping[str, str]) -> list[str]:
        """More rules, for the worktrees whose repository Git knows. Its word counts for more than a name."""
        of_private = {worktree for worktree, git_folder in git_folders.items() if self.is_private(git_folder)}
        missed = [worktree for worktree in of_private if not self.is_private(worktree)]
        return missed + [WORK + worktree for worktree in git_folders if worktree not in of_private]

    def hide(self, path: str) -> str:
        """A transcript's path, or a message that holds one, as it may be stored."""
        if not self.digest:
            return printable(path)
        return _PROJECT.sub(lambda project: self._hidden_project(project[0]), printable(path))

    def screen(self, found: Evidence, position: ReadPosition, path: str, runtime: Runtime) -> None:
        """Takes the names out of what was just read from a file, once any of its lines was in a private folder."""
        folders = {value for context in found.contexts.values() for kind, value in context.facts if kind == "cwd"}
        branches = {step.branch for step in found.sightings}
        projects = [name for name in _PROJECT.findall(printable(path)) if self._hidden_project(name) != name]
        is_new = position.private_rules != self.digest
        position.private |= any(self.is_private(folder, branches) for folder in folders)
        for project in filter(self._project.match, projects) if is_new and folders else ():
            # In a project's name, ~/personal-site looks like ~/personal/site. Its lines' folders tell them apart.
            position.private |= not any(_dashed(folder).startswith(_dashed(project)) for folder in folders)
        # The file may be private, and no line has yet shown whether it is. Until one does, its names are kept out.
        lacks_folder = not folders and not self._work_projects.issuperset(map(_dashed, projects))
        lacks_branch = not branches and any(map(self.endings_beside_private, folders))
        is_settled = position.private or not (is_new and (lacks_folder or lacks_branch))
        if is_settled:
            position.private_rules = self.digest
        if position.private or not is_settled:
            _remove_names(found, mark=position.private)
            position.state = position.state and runtime.state_without_names(position.state)

    def _matches(self, folder: str) -> bool:
        return bool(self._folder.match(folder.replace("\\", "/")))

    def _is_in_work_path(self, folder: str) -> bool:
        return not self._work_paths.isdisjoint(accumulate(plain_path(folder).split("/"), "{}/{}".format))

    def _hide_project(self, name: str) -> str:
        # A name of dashes cannot show whose worktree it is, so every worktree's is hidden.
        may_be_private = self._project.match(name) or _WORKTREES_PROJECT.search(name)
        return f"private-{_short_hash(name)}" if may_be_private else name


def forget_stored_names(db: Connection, machine: str, privacy: Privacy) -> list[str]:
    """Removes the names that were stored before their folders became private. Returns those folders."""
    if folders := _private_folders(db, "stored_folder", "transcript_file", [machine], privacy):
        # This needs SQLAlchemy, which is slow to import.
        from seatmeter.etl.load.forgetting import forget_folders

        forget_folders(db, machine, folders, BUILT_IN_AGENTS)
    return folders


def take_back_names(db: Connection, names: Sequence[str], privacy: Privacy) -> list[str]:
    """Asks the hub to forget the names that were sent before their folders became private. Returns those folders.

    `names` are the machine's present name and its earlier ones, since the hub may not have renamed it yet.
    """
    if folders := _private_folders(db, "own_project", "own_transcript_file", names, privacy):
        db.execute(
            "insert into inbox_private_folder (machine, folder) "
            "select * from unnest(%s::text[]) as machine, unnest(%s::text[]) as folder",
            [list(names), folders],
        )
    return folders


def _private_folders(db: Connection, folders: str, files: str, machines: Sequence[str], privacy: Privacy) -> list[str]:
    """The private ones among the stored folders, and the names of projects that stored paths should not hold."""
    if not privacy.digest:
        return []

    def rows(query: LiteralString, table: str, *parameters: object) -> list[Any]:
        return db.execute(sql.SQL(query).format(sql.Identifier(table)), [list(machines), *parameters]).fetchall()

    stored = [row.project for row in rows("select project from {} where machine = any(%s)", folders)]
    private = set(filter(privacy.is_private, stored))
    if beside := [folder for folder in stored if folder not in private and privacy.endings_beside_private(folder)]:
        worked = rows("select project, branches from {} where machine = any(%s) and project = any(%s)", folders, beside)
        private.update(row.project for row in worked if privacy.is_private(row.project, row.branches))
    # A file that names no folder can still lie in a private project.
    paths = rows("select path from {} where machine = any(%s) and private_rules <> %s", files, privacy.digest)
    projects = set(_PROJECT.findall("//".join(row.path for row in paths)))
    return sorted(private | {name for name in projects if privacy.hide(f"/{name}:") != f"/{name}:"})


def _remove_names(found: Evidence, *, mark: bool) -> None:
    """etl/load/forgetting.py does the same to rows that are stored already."""
    for context in found.contexts.values():
        context.facts = {
            (kind, value): at
            for (kind, value), at in context.facts.items()
            if kind in NAMELESS_FACTS or (kind in AGENT_TYPE_FACTS and value in BUILT_IN_AGENTS)
        }
        if mark:
            context.note("private")
    found.sightings = [without_names(step, BUILT_IN_AGENTS) for step in found.sightings]
    for table in EVIDENCE:
        if rows := found.sets.get(table.row):
            column, values = table.private_rows or ("context_key", ())
            kept = [without_names(row, BUILT_IN_AGENTS) for row in rows if getattr(row, column) not in values]
            rows.clear()
            rows.update(kept)


def _is_among(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern.lower()) for pattern in patterns)


def _digest(texts: Collection[str]) -> str:
    return _short_hash("\0".join(sorted(texts))) if texts else ""


def _dashed(folder: str) -> str:
    return re.sub("[^a-z0-9]", "-", folder.lower()).strip("-")


def _short_hash(text: str) -> str:
    """Too short to confirm a guess at the text."""
    return blake2b(text.encode(errors="replace"), digest_size=2).hexdigest()
