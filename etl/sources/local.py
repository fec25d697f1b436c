"""Where transcripts come from: the interface that loading needs, and this machine's folders."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from seatmeter.errors import Failure
from seatmeter.etl.runtimes.claude_code.parser import SIDECAR_SUFFIX
from seatmeter.etl.sources.files import Entry, Source, printable, unreadable

__all__ = ["Entry", "Source", "printable", "unreadable"]
SUFFIXES = (".jsonl", SIDECAR_SUFFIX)


@dataclass
class Listing:
    entries: list[Entry] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)


def no_folder(folder: str | Path) -> Failure:
    return Failure(f"there is no folder {folder}. Set `path` to its Claude Code folder.")


def claude_folders() -> list[Path]:
    if named := os.environ.get("CLAUDE_CONFIG_DIR"):
        return [Path(named).expanduser()]
    return [Path.home() / ".claude", Path.home() / ".config" / "claude"]


@dataclass(frozen=True)
class LocalSource:
    """Config folders, or their projects/ folders. One of them must exist."""

    folders: Sequence[Path]

    def list(self) -> Listing:
        roots = [
            os.path.realpath(folder / "projects" if os.path.isdir(folder / "projects") else folder)
            for folder in self.folders
            if os.path.isdir(folder)
        ]
        if not roots:
            raise no_folder(self.folders[0])
        listing, seen = Listing(), set(roots)
        folders = list(seen)
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(folder) as children:
                    for child in children:
                        if child.name.endswith(SUFFIXES) and not child.is_dir():
                            _add(listing, child)
                        elif child.is_dir():
                            path = os.path.realpath(child) if child.is_symlink() else child.path
                            if path not in seen:
                                seen.add(path)
                                folders.append(path)
            except FileNotFoundError:
                continue
            except OSError as error:
                listing.unreadable.append(unreadable(folder, error))
        return listing

    def open(self, path: str) -> BinaryIO:
        return open(path, "rb")


def _add(listing: Listing, file: os.DirEntry[str]) -> None:
    try:
        stat = file.stat()
    except OSError as error:
        # Claude Code deletes old files at any moment, but a dangling link is worth a word.
        if os.path.lexists(file):
            listing.unreadable.append(unreadable(file.path, error))
        return
    if file.is_file():
        stamp = stat.st_ctime_ns ^ (stat.st_ino & 0xFFFFFFFF) << 24
        listing.entries.append(Entry(file.path, stat.st_size, stamp, stat.st_mtime))
