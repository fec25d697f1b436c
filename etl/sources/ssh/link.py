"""An SFTP connection for code that blocks. Requests overlap, and a silent machine times out."""

import asyncio
import errno
import time
from collections.abc import Coroutine
from typing import Any, TypeVar

import asyncssh

from seatmeter.errors import Failure
from seatmeter.etl.sources.ssh.login import Login, reason

T = TypeVar("T")

# macOS lets the server open 256 files.
MOST_HANDLES = 200

_ABOUT_THE_LINK = (asyncssh.SFTPConnectionLost, asyncssh.SFTPNoConnection, asyncssh.SFTPBadMessage)


class Link:
    """Belongs to one thread. Its event loop runs only inside `wait`."""

    sftp: asyncssh.SFTPClient

    def __init__(self, target: str, timeout: float) -> None:
        self._login = Login(target)
        self._timeout = timeout
        self._runner = asyncio.Runner()
        self._connections: list[asyncssh.SSHClientConnection] = []
        self._heard_at = 0.0

    def connect(self) -> None:
        connection = self.wait(self.start(self._login.connect(self._connections)))
        self.sftp = self.wait(self.start(self._start_sftp(connection)))

    def close(self) -> None:
        # An orderly close would wait for a machine that hangs.
        for connection in reversed(self._connections):
            connection.abort()
            self._runner.run(connection.wait_closed())
        self._runner.close()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = self._runner.get_loop().create_task(work)
        task.add_done_callback(self._finished)
        return task

    def wait(self, task: asyncio.Task[T]) -> T:
        """Raises OSError for trouble with one file, and Failure for trouble with the link."""
        self.note_progress()
        self._runner.get_loop().run_until_complete(self._watch(task))
        try:
            return task.result()
        except (asyncssh.Error, OSError) as error:
            if trouble := file_error(error):
                raise trouble from None
            raise Failure(f"the link broke: {reason(error)}. What was read is kept; sync again to go on.") from None

    def note_progress(self) -> None:
        self._heard_at = time.monotonic()

    def _finished(self, task: asyncio.Task[Any]) -> None:
        if not task.cancelled():
            self.note_progress()
            # Marks any error as seen, or asyncio would log it: much that is read ahead is never waited for.
            task.exception()

    async def _watch(self, task: asyncio.Task[Any]) -> None:
        while not task.done():
            patience = self._heard_at + self._timeout - time.monotonic()
            if patience <= 0:
                raise Failure(
                    f"it did not answer for {self._timeout:g} s. Check that it is on and that "
                    f"{self._login.command} works, or raise its `timeout_seconds`, then sync again."
                )
            await asyncio.wait([task], timeout=patience)

    async def _start_sftp(self, connection: asyncssh.SSHClientConnection) -> asyncssh.SFTPClient:
        try:
            return await connection.start_sftp_client(path_encoding=None)
        except (asyncssh.ChannelOpenError, asyncssh.SFTPError) as error:
            raise Failure(
                f"SFTP did not start: {reason(error)}. Check that its sshd has `Subsystem sftp`, and that "
                "the login shell there prints nothing."
            ) from None


def file_error(error: BaseException) -> OSError | None:
    """The error as a local file would raise it, or None if the link is at fault."""
    if not isinstance(error, asyncssh.SFTPError) or isinstance(error, _ABOUT_THE_LINK):
        return None
    return OSError(errno.ENOENT if isinstance(error, asyncssh.SFTPNoSuchFile) else errno.EIO, reason(error))
