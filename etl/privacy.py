"""Keeps the names of a machine's private folders out of the database. Their steps still count."""

import re
from collections.abc import Sequence
from hashlib import blake2b

from msgspec.structs import replace

from seatmeter.db.database import Connection
from seatmeter.etl.evidence import Evidence, label_without_names
from seatmeter.etl.files import ReadPosition, printable
from seatmeter.etl.folder_globs import folder_pattern, project_pattern
from seatmeter.etl.runtimes.runtime import Runtime

# sql/derive/forget_folders.sql does the same to rows that are stored already, and has these two lists too.
_NAMELESS_FACTS = ("root", "account", "login", "warmup", "forked_from", "parent")
_BUILT_IN_AGENTS = ("general-purpose", "Explore", "Plan", "fork", "default", "explorer", "worker", "review")

_MCP_TOOL = re.compile("mcp__[^,]*")


class Privacy:
    """A folder is private if it matches one of the globs, or lies inside one that does."""

    def __init__(self, globs: Sequence[str]) -> None:
        # Stored with each read position, so that a file that grows after the rules have changed is read from its start.
        self.digest = _short_hash("\0".join(sorted(globs))) if globs else ""
        self._folder, self._project = folder_pattern(globs), project_pattern(globs)

    def is_private(self, folder: str) -> bool:
        return bool(self.digest and self._folder.match(folder.replace("\\", "/")))

    def hide(self, path: str) -> str:
        """A transcript's path, or a message that holds one, as it may be stored."""
        if not self.digest:
            return printable(path)
        return self._project.sub(lambda name: f"private-{_short_hash(name[0])}", printable(path))

    def screen(self, found: Evidence, position: ReadPosition, path: str, runtime: Runtime) -> None:
        """Takes the names out of what was just read from a file, once any of its lines was in a private folder."""
        folders = [value for context in found.contexts.values() for kind, value in context.facts if kind == "cwd"]
        project = self._project.search(printable(path))
        # The path looks private, and no line has yet shown whether it is. Until one does, its names are kept out.
        in_doubt = bool(project) and position.private_rules != self.digest
        if any(map(self.is_private, folders)):
            position.private = True
        elif project and in_doubt and folders:
            # In a project's name, ~/personal-site looks like ~/personal/site. Its lines' folders tell them apart.
            position.private |= not any(_dashed(folder).startswith(_dashed(project[0])) for folder in folders)
        is_settled = position.private or bool(folders) or not in_doubt
        if is_settled:
            position.private_rules = self.digest
        if position.private or not is_settled:
            _remove_names(found, mark=position.private)
            position.state = position.state and runtime.state_without_names(position.state)


def forget_stored_names(db: Connection, machine: str, privacy: Privacy) -> None:
    """Removes the names that were stored before their folders became private."""
    if privacy.digest:
        stored = db.execute("select distinct project from context where machine = %s", [machine])
        if folders := [row.project for row in stored if privacy.is_private(row.project)]:
            db.execute("select forget_folders(%s, %s)", [machine, folders])


def take_back_names(db: Connection, machine: str, privacy: Privacy) -> None:
    """Asks the hub to forget the names that were sent before their folders became private."""
    if privacy.digest:
        stored = db.execute("select project from own_project where machine = %s", [machine])
        folders = [row.project for row in stored if privacy.is_private(row.project)]
        db.execute(
            "insert into inbox_private_folder (machine, folder) select %s, unnest(%s::text[])", [machine, folders]
        )


def _remove_names(found: Evidence, *, mark: bool) -> None:
    for context in found.contexts.values():
        context.facts = {
            (kind, value): at
            for (kind, value), at in context.facts.items()
            if kind in _NAMELESS_FACTS or (kind in ("agent_type", "attribution") and value in _BUILT_IN_AGENTS)
        }
        if mark:
            context.note("private")
    for step in found.sightings:
        step.branch = step.skill = ""
        step.actions = _MCP_TOOL.sub("mcp__private", step.actions)
        pieces = (line.partition("\t") for line in step.intake.split("\n") if line)
        step.intake = "\n".join(f"{chars}\t{label_without_names(label)}" for chars, _, label in pieces)
    found.work_events = {replace(event, branch="") for event in found.work_events if event.kind == "commit"}
    found.agent_reports = {
        replace(
            report,
            agent_type=report.agent_type if report.agent_type in _BUILT_IN_AGENTS else None,
            teammate=None,
            team=None,
        )
        for report in found.agent_reports
        # A teammate's id is its name.
        if report.source != "teammate"
    }


def _dashed(folder: str) -> str:
    return re.sub("[^a-z0-9]", "-", folder.lower())


def _short_hash(text: str) -> str:
    """Too short to confirm a guess at the text."""
    return blake2b(text.encode(errors="replace"), digest_size=2).hexdigest()
