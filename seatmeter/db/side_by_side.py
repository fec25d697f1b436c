"""Runs readers on several connections at once. Most of our queries use one core each."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import Concatenate, ParamSpec, Self, TypeVar

from seatmeter.db.database import Connection

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class SideBySide:
    """Any of the connections may get any reader. Readers start in the order given, so give the slowest first."""

    def __init__(self, *connections: Connection) -> None:
        self._threads = ThreadPoolExecutor(len(connections))
        self._idle = SimpleQueue[Connection]()
        for db in connections:
            self._idle.put(db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        """Waits for the readers. After an error, those that have not begun are dropped."""
        self._threads.shutdown(cancel_futures=error is not None)

    def read(
        self,
        reader: Callable[Concatenate[Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Future[Result]:
        """The reader has its connection to itself until it returns."""

        def run() -> Result:
            db = self._idle.get()
            try:
                return reader(db, *args, **kwargs)
            finally:
                self._idle.put(db)

        return self._threads.submit(run)
