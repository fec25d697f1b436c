"""Keeps the names of a machine's private folders out of the database. Their steps still count."""

import fnmatch
import os
import re
from collections.abc import Callable, Sequence
from hashlib import blake2b

from msgspec.structs import replace

from seatmeter.db.database import Connection
from seatmeter.etl.evidence import Evidence, label_without_names
from seatmeter.etl.files import ReadPosition, printable
from seatmeter.etl.runtimes.runtime import Runtime

# sql/derive/forget_folders.sql does the same to rows that are stored already, and has these two lists too.
_NAMELESS_FACTS = ("root", "account", "login", "warmup", "forked_from", "parent")
_BUILT_IN_AGENTS = ("general-purpose", "Explore", "Plan", "fork", "default", "explorer", "worker", "review")

# The home folder of another machine is not known here, so `~` stands for any usual one.
_ONE_NAME = "\0"
_HOMES = ("/root", "/home/\0", "/\0/home/\0", "/Users/\0", "?:/Users/\0", "/mnt/?/Users/\0")
_GLOB_PART = re.compile(r"\*+|\[!?[^]]+]|.", re.DOTALL)
_MCP_TOOL = re.compile("mcp__[^,]*")


class Privacy:
    """A folder is private if it matches one of the globs, or lies inside one that does."""

    def __init__(self, globs: Sequence[str]) -> None:
        # Stored with each read position, so that a file is read again when the rules change.
        self.digest = _short_hash("\0".join(sorted(globs))) if globs else ""
        patterns = [pattern for glob in globs for pattern in _spellings(glob)]
        as_folder = "|".join(_regex(pattern, _plain_regex, ".*") for pattern in patterns)
        self._folder = re.compile(f"(?:{as_folder})(?:/|$)", re.IGNORECASE | re.DOTALL)
        # Claude Code names a project's folder after its path, with a dash for all but letters and digits.
        as_name = "|".join(_regex(pattern, _dashed_regex, "[^/]*") for pattern in patterns)
        self._project = re.compile(f"(?<=/)(?=-|[a-z]--)(?:{as_name})(?:-[^/:]*)?(?=/[^/]|:)", re.IGNORECASE)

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


def _spellings(glob: str) -> list[str]:
    """The glob as patterns for whole paths. `~/personal/*` takes in ~/personal itself."""
    glob = re.sub(r"(?<=.)(?:/\**)+$", "", glob.replace("\\", "/"))
    if glob.partition("/")[0] == "~":
        patterns = [os.path.expanduser(glob), *(home + glob[1:] for home in _HOMES)]
    elif glob.startswith("/") or glob[1:2] == ":":
        patterns = [glob]
    else:
        patterns = ["*/" + glob.removeprefix("*/")]
    # The clients log the real path of a folder that is reached through a link.
    return list(dict.fromkeys([*patterns, *(os.path.realpath(p) for p in patterns[:1] if p.startswith("/"))]))


def _regex(pattern: str, spell: Callable[[str], str], star: str) -> str:
    def part_as_regex(part: str) -> str:
        return {"*": star, "?": "[^/]", _ONE_NAME: "[^/]+"}.get(part[0]) or spell(part)

    return "".join(map(part_as_regex, _GLOB_PART.findall(pattern.rstrip("/"))))


def _plain_regex(part: str) -> str:
    if len(part) == 1:
        return re.escape(part)
    # Brackets are a choice of characters, or else part of the folder's name.
    return f"(?:{fnmatch.translate(part)[:-2]}|{re.escape(part)})"


def _dashed_regex(part: str) -> str:
    if len(part) == 1 and part.isascii():
        return part if part.isalnum() else "[-_.]"
    return f"[^/]{{1,{2 * len(part)}}}"


def _dashed(folder: str) -> str:
    return re.sub("[^a-z0-9]", "-", folder.lower())


def _short_hash(text: str) -> str:
    """Too short to confirm a guess at the text."""
    return blake2b(text.encode(errors="replace"), digest_size=2).hexdigest()
