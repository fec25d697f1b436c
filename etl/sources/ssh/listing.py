"""Lists folders over SFTP, many at a time."""

import asyncio
import os
import posixpath
import re
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import asyncssh
from asyncssh.constants import FILEXFER_TYPE_DIRECTORY, FILEXFER_TYPE_REGULAR, FILEXFER_TYPE_SYMLINK

from seatmeter.etl.runtimes.registry import holds_other_things, runtime_of
from seatmeter.etl.sources.files import Entry, unreadable
from seatmeter.etl.sources.source import IGNORED, Walk
from seatmeter.etl.sources.ssh.link import MOST_HANDLES, Link, file_error

# A large folder is read this many names at a time, so that the listing can pause within it.
_NAMES_TO_A_TURN = 1000
# Each batch waits for all open requests, which costs several round trips, so batches are large.
_FILES_TO_A_BATCH = 20_000

_Work = Callable[[], Coroutine[Any, Any, None]]


def real_folders(link: Link, paths: Sequence[str]) -> list[str | None]:
    async def resolve(path: bytes) -> str | None:
        real = link.start(link.sftp.realpath(path))
        try:
            return _tidy(await real) if (await link.sftp.stat(path)).type == FILEXFER_TYPE_DIRECTORY else None
        except asyncssh.SFTPError as error:
            if not file_error(error):
                raise
            return None

    # SFTP knows no `~`, but starts in the home folder.
    relative = ("." + path[1:] if path.partition("/")[0] == "~" else path for path in paths)
    return [link.wait(task) for task in [link.start(resolve(os.fsencode(path))) for path in relative]]


class Listing:
    """Starts no request while a batch is full, so it holds little and is idle while its consumer loads files."""

    def __init__(self, link: Link, walk: Walk) -> None:
        self._link = link
        self._walk = walk
        self._found: list[Entry] = []
        self._waiting: list[_Work] = [partial(self._scan, root) for root in walk.roots]
        self._started: deque[asyncio.Task[None]] = deque()
        self._running = 0

    def __iter__(self) -> Iterator[list[Entry]]:
        while self._waiting:
            self._start_more()
            while self._started:
                self._link.wait(self._started.popleft())
            batch, self._found = self._found, []
            yield batch

    def _queue(self, work: _Work) -> None:
        self._waiting.append(work)
        self._start_more()

    def _start_more(self) -> None:
        while self._waiting and self._running < MOST_HANDLES and len(self._found) < _FILES_TO_A_BATCH:
            self._running += 1
            self._started.append(self._link.start(self._run(self._waiting.pop())))

    async def _run(self, work: _Work) -> None:
        await work()
        self._running -= 1
        self._start_more()

    async def _scan(self, folder: str, children: AsyncIterator[asyncssh.SFTPName[bytes]] | None = None) -> None:
        children = children or self._link.sftp.scandir(os.fsencode(folder))
        with _noting_errors(folder, self._walk.unreadable, may_vanish=True):
            count = 0
            async for child in children:
                self._link.note_progress()
                name = os.fsdecode(child.filename)
                if name not in ("", ".", "..") and "/" not in name and name not in IGNORED:
                    self._add(posixpath.join(folder, name), child.attrs)
                if (count := count + 1) == _NAMES_TO_A_TURN:
                    self._queue(partial(self._scan, folder, children))
                    return

    async def _follow(self, path: str) -> None:
        sftp = self._link.sftp
        with _noting_errors(path, self._walk.broken_links if runtime_of(path) else [], may_vanish=False):
            target = await sftp.stat(os.fsencode(path))
            if target.type == FILEXFER_TYPE_REGULAR:
                self._add(path, target)
            elif target.type == FILEXFER_TYPE_DIRECTORY:
                folder = _tidy(await sftp.realpath(os.fsencode(path)))
                if self._walk.adopt(folder):
                    self._queue(partial(self._scan, folder))

    def _add(self, path: str, file: asyncssh.SFTPAttrs) -> None:
        self._walk.is_empty = False
        if file.type == FILEXFER_TYPE_DIRECTORY and path not in self._walk.roots and not holds_other_things(path):
            self._queue(partial(self._scan, path))
        elif file.type == FILEXFER_TYPE_SYMLINK:
            self._queue(partial(self._follow, path))
        elif file.type == FILEXFER_TYPE_REGULAR and runtime_of(path):
            self._found.append(Entry(path, file.size or 0, file.mtime or 0, file.mtime or 0))


def _tidy(path: bytes) -> str:
    return re.sub("/+", "/", os.fsdecode(path))


@contextmanager
def _noting_errors(path: str, notes: list[str], *, may_vanish: bool) -> Iterator[None]:
    try:
        yield
    except asyncssh.SFTPError as error:
        if not (trouble := file_error(error)):
            raise
        if not (may_vanish and isinstance(trouble, FileNotFoundError)):
            notes.append(unreadable(path, trouble))
