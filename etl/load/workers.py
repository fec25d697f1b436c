"""Spreads a large local load over all cores."""

import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from functools import cache, partial

from seatmeter.db.database import connect, cores
from seatmeter.errors import Failure
from seatmeter.etl.load.loader import Loaded, Loader
from seatmeter.etl.sources.files import Job, Opener

_LARGEST_SHARE = 64 << 20
_COST_OF_OPENING = 20_000


def load_in_parallel(
    conninfo: str,
    machine: str,
    source: Opener,
    jobs: Sequence[Job],
    advance: Callable[[int], None],
    prefix: str = "",
    private: Sequence[str] = (),
) -> Loaded:
    loaded = Loaded()
    # A fork starts at once, but is only sound while this is the only thread.
    can_fork = threading.active_count() == 1 and os.uname().sysname == "Linux"
    method = multiprocessing.get_context("fork" if can_fork else "spawn")
    pool = ProcessPoolExecutor(cores(), method, initializer=_start)
    load = partial(_load, conninfo, machine, prefix, tuple(private), source)
    try:
        for done in as_completed([pool.submit(load, share) for share in _shares(jobs)]):
            loaded.add(done.result())
            advance(done.result().size)
    except BrokenProcessPool:
        raise Failure("a worker was killed, perhaps for lack of memory. Sync again to go on.") from None
    finally:
        pool.shutdown(cancel_futures=True)
    return loaded


def _shares(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    limit = min(_LARGEST_SHARE, sum(job.size + _COST_OF_OPENING for job in jobs) // (4 * cores()))
    share: list[Job] = []
    size = 0
    for job in jobs:
        share.append(job)
        size += job.size + _COST_OF_OPENING
        if size >= limit:
            yield share
            share, size = [], 0
    yield share


def _start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(100_000)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)


@cache
def _loader(conninfo: str, machine: str, prefix: str, private: tuple[str, ...]) -> Loader:
    return Loader(connect(conninfo), machine, prefix, private)


def _load(
    conninfo: str, machine: str, prefix: str, private: tuple[str, ...], source: Opener, jobs: list[Job]
) -> Loaded:
    return _loader(conninfo, machine, prefix, private).load(source, jobs)
