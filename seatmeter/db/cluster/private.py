"""The private Postgres cluster: up while any command uses it, and down after the last."""

import fcntl
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path

from seatmeter.db.cluster import datadir, postmaster
from seatmeter.db.cluster.file_locks import exclusively, lock_file, try_lock
from seatmeter.errors import Failure


@contextmanager
def private_cluster(folder: Path, meanwhile: Callable[[], object] = lambda: None) -> Iterator[str]:
    """Yield a libpq connection string, which is good in any process until the block ends.

    `meanwhile` is called while the cluster is made and while its server starts: the place for slow imports.
    """
    folder = folder.absolute()
    data, gate = folder / "data", folder / "gate.lock"
    command = os.getpid()

    def leave() -> None:
        if os.getpid() == command and folder.exists():
            with exclusively(gate):
                fcntl.flock(users, fcntl.LOCK_UN)
                if try_lock(users):
                    fcntl.flock(users, fcntl.LOCK_UN)
                    postmaster.stop(data, socket_folder)

    with ExitStack() as stack:
        try:
            datadir.make_folder(folder)
            socket_folder = stack.enter_context(_short_path(data))
            users = stack.enter_context(lock_file(folder / "users.lock"))
            with exclusively(gate):
                fcntl.flock(users, fcntl.LOCK_SH)
                stack.callback(leave)
                postmaster.ensure_running(data, socket_folder, meanwhile)
        except OSError as error:
            raise Failure(
                f"{error.filename or folder}: {error.strerror}. The database is kept there: make it "
                "writable for this user, or set SEATMETER_HOME to another folder."
            ) from error
        # The empty address keeps PGHOSTADDR from sending the connection elsewhere.
        yield (
            f"host={socket_folder} hostaddr='' port={postmaster.PORT} user={datadir.ROLE} dbname={postmaster.DATABASE}"
        )


def set_aside(folder: Path) -> Path | None:
    """Renames a data folder that cannot be opened, so that a new one is made. None if that is already done."""
    data = folder / "data"
    with exclusively(folder / "gate.lock"):
        try:
            if data.exists():
                datadir.server_program(data)
        except datadir.CannotOpen:
            return data.rename(next(kept for n in count(1) if not (kept := folder / f"kept-{n}").exists()))
    return None


@contextmanager
def _short_path(data: Path) -> Iterator[Path]:
    """A name for the folder that libpq accepts: it splits at commas, and macOS allows 103 bytes."""
    if re.fullmatch(r"[\w./-]{1,103}", str(data / postmaster.SOCKET_NAME), re.ASCII):
        yield data
        return

    command = os.getpid()
    # TMPDIR can be as awkward as the home.
    link = Path(tempfile.mkdtemp(prefix="seatmeter-", dir="/tmp"), "data")
    link.symlink_to(data)
    try:
        yield link
    finally:
        if os.getpid() == command and link.is_symlink():
            link.unlink()
            link.parent.rmdir()
