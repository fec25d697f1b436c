"""Works out what each machine of a sync keeps private, from the settings of all of them and from Git."""

import glob
import os
import re
import tempfile
from collections.abc import Callable, Mapping
from typing import NamedTuple

import msgspec

from seatmeter.errors import Failure, Misuse
from seatmeter.etl.load.privacy import WORK, Privacy
from seatmeter.etl.machines.git_worktrees import worktrees_on_disk
from seatmeter.etl.machines.known import Origin
from seatmeter.etl.machines.origins import reads_folder, real_folders_of
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import holds
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings
from seatmeter.settings.table import table_header


class Reader(NamedTuple):
    """A machine that is read from here, or was. One that the settings leave out has the default `settings`."""

    origin: Origin
    settings: MachineSettings
    retired: bool


def privacy_rules(
    home: Home, readers: Mapping[str, Reader], has_read: Callable[[str, list[str]], bool] = lambda *_: False
) -> dict[str, list[str]]:
    """The rules for each machine's `Privacy`. Machines that read one folder share their private folders.

    `has_read` says whether a machine has ever read a file in these folders of this computer.
    """
    rules = {}
    for name, reader in readers.items():
        sharing = [reader.settings] + [
            readers[other].settings
            for other in readers
            if other != name and readers[other].settings.private and _applies_to(name, other, readers, has_read)
        ]
        globs = [glob for settings in sharing for glob in settings.private_globs]
        work = [WORK + repository for settings in sharing for repository in settings.work_names]
        rules[name] = list(dict.fromkeys(globs + work)) if globs else []
    local = [name for name, reader in readers.items() if not reader.origin.ssh]
    if local := [name for name in local if rules[name] and not takes_in_everything(rules[name])]:
        worktrees = _known_worktrees(home, {rule for name in local for rule in rules[name]})
        for name in local:
            rules[name] += Privacy(rules[name]).rules_from_git(worktrees)
    return rules


def misspelt_folders(readers: Mapping[str, Reader]) -> list[str]:
    """A note for each pattern that names no folder. Only those of this computer's own sessions can be looked for."""
    return [
        f"machines.{name}.private[{number}]: there is no such folder on this machine. Check its spelling."
        for name, (origin, settings, retired) in readers.items()
        if settings.private and not retired and not origin.ssh
        if any(reads_folder(origin, folder) for folder in LocalSource().usual_folders())
        for number, pattern in enumerate(settings.private_globs, 1)
        if (on_disk := _on_disk(pattern)) and not any(glob.iglob(on_disk, include_hidden=True))
    ]


def _applies_to(
    name: str, owner: str, readers: Mapping[str, Reader], has_read: Callable[[str, list[str]], bool]
) -> bool:
    """Whether the owner's private folders hold for this machine too."""
    ours, theirs = readers[name], readers[owner]
    if _host(ours.origin) != _host(theirs.origin):
        return False
    our_folders, their_folders = real_folders_of(ours.origin), real_folders_of(theirs.origin)
    is_local = not ours.origin.ssh
    # A retired machine's table may have no path, so only the files that it has read show where it was.
    overlaps = not (is_local and (ours.retired or theirs.retired)) and any(
        holds(a, b) or holds(b, a) for a in our_folders for b in their_folders
    )
    if not takes_in_everything(theirs.settings.private_globs):
        reader, folders = (owner, our_folders) if theirs.retired else (name, their_folders)
        return overlaps or (is_local and has_read(reader, folders))
    # Sharing such a pattern would wipe the names of this machine's other folders for good.
    is_inside = all(any(holds(b, a) for b in their_folders) for a in our_folders)
    is_wholly_private = takes_in_everything(ours.settings.private_globs)
    if overlaps and not (is_inside or is_wholly_private or ours.retired or theirs.retired):
        raise Misuse(
            f"machines.{owner}.private: it takes in every folder, but {name} reads some of the same transcripts. "
            f"Under {table_header('machines', name)}, set a `path` that leaves them out, or set the same `private`."
        )
    return overlaps and is_inside


def _host(origin: Origin) -> str:
    return (origin.ssh or "").removesuffix(":22")


def takes_in_everything(rules: list[str]) -> bool:
    return Privacy(rules).is_private(os.path.expanduser("~"))


def _on_disk(pattern: str) -> str | None:
    """The pattern as `glob` takes it, in any case of its letters. None if it could lie anywhere."""
    path = re.sub(r"(?<=.)(?:/\**)+$", "", os.path.expanduser(pattern))
    if not path.startswith("/") or "**" in path:
        return None
    if os.path.isdir(path):
        return glob.escape(path)
    return re.sub(r"\[.*?]|([a-zA-Z])", lambda part: f"[{part[0]}{part[0].swapcase()}]" if part[1] else part[0], path)


def _known_worktrees(home: Home, rules: set[str]) -> dict[str, str]:
    """Whose each worktree is. Tools delete theirs within days, so what Git said is kept, though not in the database."""
    file = home.folder / "worktrees.json"
    try:
        kept = msgspec.json.decode(file.read_bytes(), type=dict[str, str]) if file.exists() else {}
    except (OSError, msgspec.DecodeError):
        raise Failure(
            f"{file} cannot be read. Restore it, or list the team's repositories in work_repositories and delete it."
        ) from None
    found = worktrees_on_disk(filter(None, map(_on_disk, rules)))
    known = kept | {worktree: git for worktree, git in found.items() if (worktree + git).isprintable()}
    if known != kept:
        home.make()
        with tempfile.NamedTemporaryFile(dir=home.folder, delete=False) as new:
            new.write(msgspec.json.encode(known))
        os.replace(new.name, file)
    return known
