"""Lists a remote Claude Code folder, many folders at a time."""

import asyncio
import os
import posixpath
from collections.abc import Awaitable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

import asyncssh
from asyncssh.constants import FILEXFER_TYPE_DIRECTORY, FILEXFER_TYPE_REGULAR, FILEXFER_TYPE_SYMLINK

from seatmeter.etl.sources.local import SUFFIXES, Entry, Listing, no_folder, unreadable
from seatmeter.etl.sources.ssh.link import MOST_HANDLES, Link, file_error


def list_folder(link: Link, folder: str) -> Listing:
    return _Walk(link).run(folder)


class _Walk:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._listing = Listing()
        self._seen: set[bytes] = set()
        self._handles = asyncio.Semaphore(MOST_HANDLES)
        self._tasks: list[asyncio.Task[None]] = []

    def run(self, folder: str) -> Listing:
        # SFTP knows no `~`, but starts in the home folder.
        path = os.fsencode("." + folder[1:] if folder.partition("/")[0] == "~" else folder)
        candidates = [self._link.start(self._real_folder(p)) for p in (path + b"/projects", path)]
        roots = [root for task in candidates if (root := self._link.wait(task))]
        if not roots:
            raise no_folder(folder)
        self._enter(roots[0])
        while self._tasks:
            self._link.wait(self._tasks.pop())
        return self._listing

    async def _real_folder(self, path: bytes) -> bytes | None:
        sftp = self._link.sftp
        real: Awaitable[bytes] = self._link.start(sftp.realpath(path))
        try:
            return await real if (await sftp.stat(path)).type == FILEXFER_TYPE_DIRECTORY else None
        except asyncssh.SFTPError as error:
            if not file_error(error):
                raise
            return None

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.append(self._link.start(work))

    def _enter(self, folder: bytes) -> None:
        if folder not in self._seen:
            self._seen.add(folder)
            self._start(self._scan(folder))

    async def _scan(self, folder: bytes) -> None:
        async with self._handles:
            with self._noting_errors(folder, may_vanish=True):
                async for child in self._link.sftp.scandir(folder):
                    self._link.note_progress()
                    if child.filename in (b".", b".."):
                        continue
                    path = posixpath.join(folder, child.filename)
                    if child.attrs.type == FILEXFER_TYPE_DIRECTORY:
                        self._enter(path)
                    elif child.attrs.type == FILEXFER_TYPE_SYMLINK:
                        self._start(self._follow(path))
                    else:
                        self._add(path, child.attrs)

    async def _follow(self, path: bytes) -> None:
        with self._noting_errors(path, may_vanish=not os.fsdecode(path).endswith(SUFFIXES)):
            target = await self._link.sftp.stat(path)
            if target.type == FILEXFER_TYPE_DIRECTORY:
                self._enter(await self._link.sftp.realpath(path))
            else:
                self._add(path, target)

    def _add(self, path: bytes, file: asyncssh.SFTPAttrs) -> None:
        name = os.fsdecode(path)
        if file.type == FILEXFER_TYPE_REGULAR and name.endswith(SUFFIXES):
            self._listing.entries.append(Entry(name, file.size or 0, file.mtime or 0, file.mtime or 0))

    @contextmanager
    def _noting_errors(self, path: bytes, *, may_vanish: bool) -> Iterator[None]:
        try:
            yield
        except asyncssh.SFTPError as error:
            if not (trouble := file_error(error)):
                raise
            if not (may_vanish and isinstance(trouble, FileNotFoundError)):
                self._listing.unreadable.append(unreadable(os.fsdecode(path), trouble))
