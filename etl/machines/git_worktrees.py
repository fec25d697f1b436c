"""Reads Git's own record of which repository each worktree on this machine belongs to."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from seatmeter.etl.classify.worktrees import TOOL_FOLDERS
from seatmeter.etl.runtimes.registry import RUNTIMES

_DEPTHS = ("", "/*", "/*/*")


def worktrees_on_disk(folder_globs: Iterable[str]) -> dict[str, str]:
    """The Git folder of each worktree that a tool keeps, and of each that a repository in these folders has."""
    found = {}
    for record in _files(folder_globs, "/.git/worktrees/*/gitdir"):
        if worktree := _pointed_to(record, r"(.+)/\.git"):
            found[worktree] = os.path.realpath(record.parents[2])
    # A variable can move a client's folder, and its worktrees with it, out of the home.
    places = {Path.home(), *(folder.parent for runtime in RUNTIMES for folder in runtime.local_folders())}
    kept = [f"{glob.escape(str(place))}/{folder.removeprefix('~/')}" for place in places for folder in TOOL_FOLDERS]
    for record in _files((f"{folder}/*" for folder in kept), "/.git"):
        if repository := _pointed_to(record, r"gitdir: (.+)/worktrees/[^/]+"):
            found[os.path.realpath(record.parent)] = repository
    return found


def _files(folders: Iterable[str], name: str) -> Iterator[Path]:
    for folder in folders:
        for depth in _DEPTHS:
            yield from map(Path, glob.iglob(folder + depth + name, include_hidden=True))


def _pointed_to(record: Path, form: str) -> str | None:
    """The folder that a one-line file of Git's names. Its path may be relative to that file."""
    try:
        line = re.fullmatch(form, record.read_text("utf-8").strip())
    except (OSError, ValueError):
        return None
    return os.path.realpath(record.parent / line[1]) if line else None
