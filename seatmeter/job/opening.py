"""Opens a session, starting the database before the slow imports so that the two overlap."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from seatmeter.db.cluster.datadir import CannotOpen
from seatmeter.settings.home import Home

if TYPE_CHECKING:
    from seatmeter.job.session import Session


@contextmanager
def open_session(now: str | None, home: Home | None = None, repair: bool = False) -> Iterator["Session"]:
    """`now` is the text of `--now`, which commands find in their context's `obj`.

    A private database that is gone comes back from its backup. With `repair`, so does one that cannot be opened.
    A server gets the private database's history first.
    """
    home, cause = home or Home.from_environment(), None
    with ExitStack() as stack:
        try:
            conninfo = stack.enter_context(home.database())
        except CannotOpen as problem:
            if not repair:
                raise
            from seatmeter.job.recovery import retire_cluster

            cause = retire_cluster(home, problem)
            conninfo = stack.enter_context(home.database())

        from seatmeter.job.recovery import recover
        from seatmeter.job.session import start_session

        with start_session(home, conninfo, now) as session:
            if home.database_url:
                from seatmeter.job.moving import settle_on_server

                settle_on_server(session)
            if not recover(session, cause):
                yield session
                return
        # The backup brought the rules of its own time, and a new session stores today's.
        with start_session(home, conninfo, now) as session:
            yield session
