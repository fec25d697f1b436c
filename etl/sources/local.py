"""This machine's own folders."""

import os
from collections.abc import Iterator, Sequence
from stat import S_ISDIR, S_ISREG
from typing import BinaryIO

from seatmeter.etl.runtimes.registry import RUNTIMES, database_of, holds_other_things, runtime_of
from seatmeter.etl.sources.files import Entry, Job, unreadable
from seatmeter.etl.sources.source import IGNORED, Walk

_FILES_TO_A_BATCH = 2000


class LocalSource:
    def connect(self) -> None:
        pass

    def usual_folders(self) -> list[str]:
        return [str(folder) for runtime in reversed(RUNTIMES) for folder in runtime.local_folders()]

    def real_folders(self, paths: Sequence[str]) -> list[str | None]:
        return [os.path.realpath(path) if os.path.isdir(path) else None for path in paths]

    def transcripts(self, walk: Walk) -> Iterator[list[Entry]]:
        batch: list[Entry] = []
        folders = list(walk.roots)
        while folders:
            folder = folders.pop()
            try:
                with os.scandir(folder) as children:
                    for child in children:
                        if child.name in IGNORED:
                            continue
                        if child.is_dir(follow_symlinks=False):
                            if child.path not in walk.roots and not holds_other_things(child.path):
                                folders.append(child.path)
                        else:
                            batch += _entries(child, walk, folders)
                            if len(batch) >= _FILES_TO_A_BATCH:
                                yield batch
                                batch = []
                        walk.is_empty = False
            except FileNotFoundError:
                continue
            except OSError as error:
                walk.unreadable.append(unreadable(folder, error))
        yield batch

    def read_ahead(self, jobs: Sequence[Job]) -> None:
        pass

    def open(self, path: str) -> BinaryIO:
        database = database_of(path)
        return database.open(path) if database else open(path, "rb")

    def close(self) -> None:
        pass


def _entries(child: os.DirEntry[str], walk: Walk, folders: list[str]) -> list[Entry]:
    """The child as a transcript, or the sessions in it. A link to a folder is added to `folders` instead."""
    path = child.path
    runtime = runtime_of(path)
    if not runtime and not child.is_symlink():
        return []
    try:
        stat = child.stat()
    except OSError as error:
        # A client deletes old files at any moment, and that is no fault.
        if runtime and not (isinstance(error, FileNotFoundError) and not child.is_symlink()):
            (walk.broken_links if child.is_symlink() else walk.unreadable).append(unreadable(path, error))
        return []
    if runtime and S_ISREG(stat.st_mode):
        if runtime.database:
            return list(map(Entry._make, runtime.database.entries(path)))
        # The stamp changes with any write, even one that sets the old time again, and when the file is replaced.
        return [Entry(path, stat.st_size, stat.st_ctime_ns ^ (stat.st_ino & 0xFFFFFFFF) << 24, stat.st_mtime)]
    if S_ISDIR(stat.st_mode) and walk.adopt(target := os.path.realpath(path)):
        folders.append(target)
    return []
