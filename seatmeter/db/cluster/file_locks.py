"""File locks that the kernel releases when their holder dies, and that forked workers do not inherit."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seatmeter.errors import Failure

LONGEST_WAIT_SECONDS: float = 120

_open_descriptors: set[int] = set()


@contextmanager
def lock_file(path: Path) -> Iterator[int]:
    """A descriptor to flock. Leaving the block closes it."""
    opener = os.getpid()
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    _open_descriptors.add(descriptor)
    try:
        yield descriptor
    finally:
        if os.getpid() == opener:
            _open_descriptors.remove(descriptor)
            os.close(descriptor)


@contextmanager
def exclusively(path: Path) -> Iterator[None]:
    """Holds the file's lock, after waiting a limited time for it."""
    with lock_file(path) as descriptor:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not try_lock(descriptor):
            if time.monotonic() > deadline:
                raise Failure(
                    f"Gave up waiting for the Seatmeter process that holds {path}. If it is suspended or hangs, "
                    "resume it or end it. Then try again; nothing is lost."
                )
            time.sleep(0.005)
        try:
            yield
        finally:
            fcntl.flock(descriptor, fcntl.LOCK_UN)


def try_lock(descriptor: int) -> bool:
    """Takes the exclusive lock if nobody else holds the file."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _close_inherited() -> None:
    # A flock lasts while any copy of its descriptor is open.
    while _open_descriptors:
        os.close(_open_descriptors.pop())


os.register_at_fork(after_in_child=_close_inherited)
