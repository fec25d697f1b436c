"""Opens the installation, starting the database before the slow imports so that the two overlap."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from seatmeter.db.cluster.datadir import CannotOpen
from seatmeter.db.location import database_of
from seatmeter.settings.home import Home

if TYPE_CHECKING:
    from seatmeter.installation import Installation


@contextmanager
def open_installation(now: str | None, home: Home | None = None, repair: bool = False) -> Iterator["Installation"]:
    """`now` is the text of `--now`, which commands find in their context's `obj`.

    A private database that is gone comes back from its backup. With `repair`, so does one that cannot be opened.
    A server gets the private database's history first.
    """
    home, cause = home or Home.from_environment(), None
    with ExitStack() as stack:
        try:
            conninfo = stack.enter_context(database_of(home))
        except CannotOpen as problem:
            if not repair:
                raise
            from seatmeter.job.history.recovery import retire_cluster

            cause = retire_cluster(home, problem)
            conninfo = stack.enter_context(database_of(home))

        from seatmeter.job.history.recovery import recover
        from seatmeter.job.starting import start_installation

        with start_installation(home, conninfo, now) as installation:
            if home.database_url:
                from seatmeter.job.history.moving import settle_on_server

                settle_on_server(installation)
            if not recover(installation, cause):
                yield installation
                return
        # The backup brought the rules of its own time, and opening it again stores today's.
        with start_installation(home, conninfo, now) as installation:
            yield installation
