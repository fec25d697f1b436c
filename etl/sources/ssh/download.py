"""Remote files for the loader, requested before it asks for them so that round trips overlap."""

import asyncio
import io
import os
import time
from collections import deque
from collections.abc import Iterable
from typing import Any, BinaryIO, NamedTuple

import asyncssh

from seatmeter.etl.sources.files import SAMPLE_BYTES, Job
from seatmeter.etl.sources.ssh.link import MOST_HANDLES, Link

_WINDOW = 4 << 20
_BLOCK = 128 << 10
# The other half of the server's handles is left for files that are still closing.
_MOST_FILES = MOST_HANDLES // 2
_WORST_CLOCK_ERROR = 86_400


class _Block(NamedTuple):
    start: int
    end: int
    data: asyncio.Task[bytes]


class Downloads:
    """Opens the jobs' files in their order. It buffers up to 4 MB of the open file, and 4 MB of the next ones."""

    def __init__(self, link: Link, jobs: Iterable[Job]) -> None:
        self.link = link
        self._jobs = deque(jobs)
        self._started: deque[Download] = deque()
        self._next_second = time.monotonic() + 1

    def open(self, path: str) -> BinaryIO:
        self.request_more()
        download = self._started.popleft()
        assert download.job.entry.path == path
        return io.BufferedReader(download, _BLOCK)

    def request_more(self) -> None:
        room = _WINDOW - sum(download.held for download in self._started)
        if self._started:
            room -= self._started[-1].request(room)
        while self._jobs and room > 0 and len(self._started) < _MOST_FILES:
            self._started.append(Download(self, self._jobs.popleft()))
            room -= self._started[-1].request(room)

    async def open_remote(self, job: Job) -> asyncssh.SFTPClientFile:
        # SFTP gives times in whole seconds. Once the listed second is over, any rewrite changes the time.
        if job.entry.modified > time.time() - _WORST_CLOCK_ERROR:
            while (rest := self._next_second - time.monotonic()) > 0:
                await asyncio.sleep(min(rest, 0.1))
                self.link.note_progress()
        return await self.link.sftp.open(os.fsencode(job.entry.path), "rb")


class Download(io.RawIOBase):
    """A file up to its listed size. What is appended meanwhile is left for the next sync."""

    def __init__(self, downloads: Downloads, job: Job) -> None:
        self.job = job
        self.held = 0
        self._downloads = downloads
        self._link = downloads.link
        self._size = job.entry.size
        self._file = self._link.start(downloads.open_remote(job))
        self._position = 0
        self._blocks: deque[_Block] = deque()
        self._requested_to = _first_needed(job)
        self._head: _Block | None = None
        if self._requested_to:
            self._head = self._request_block(0, SAMPLE_BYTES)

    def request(self, room: int) -> int:
        """Asks for about this many more bytes, and returns how many."""
        before = self.held
        while self._requested_to < self._size and self.held - before < room:
            block = self._request_block(self._requested_to, _BLOCK)
            self._blocks.append(block)
            self._head = self._head or block
            self._requested_to = block.end
            self.held += block.end - block.start
        return self.held - before

    def readinto(self, buffer: Any) -> int:
        if self._position >= self._size:
            return 0
        block = self._block_here()
        data = memoryview(self._link.wait(block.data))[self._position - block.start :][: len(buffer)]
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        # A file that was never reached is closed by the garbage collector, after its link.
        if not self.closed and not self._file.get_loop().is_closed():
            self._link.start(self._close_remote())
        super().close()

    def _block_here(self) -> _Block:
        position, blocks = self._position, self._blocks
        if self._head and position < self._head.end:
            return self._head
        if not blocks or not blocks[0].start <= position <= self._requested_to:
            blocks.clear()
            self._requested_to, self.held = position, 0
        # The loader looks back a little, from as far as a buffer behind this position.
        while blocks and blocks[0].end < position - 2 * _BLOCK:
            self.held -= blocks[0].end - blocks.popleft().start
        self.request(_WINDOW - self.held)
        if self._requested_to == self._size:
            self._downloads.request_more()
        return next(block for block in blocks if position < block.end)

    def _request_block(self, start: int, size: int) -> _Block:
        end = min(start + size, self._size)
        return _Block(start, end, self._link.start(self._read_remote(start, end - start)))

    async def _read_remote(self, start: int, size: int) -> bytes:
        return await (await self._file).read(size, start)

    async def _close_remote(self) -> None:
        await (await self._file).close()


def _first_needed(job: Job) -> int:
    """Where the loader is expected to start reading. A wrong guess costs one round trip."""
    stored = job.stored
    if stored and stored.fingerprint and job.may_have_grown:
        return max(stored.read_to - SAMPLE_BYTES, 0)
    return 0
