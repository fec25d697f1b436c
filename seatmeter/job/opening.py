"""Opens a session, starting the database before the slow imports so that the two overlap."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from seatmeter.settings.home import Home

if TYPE_CHECKING:
    from seatmeter.job.session import Session


@contextmanager
def open_session(now: str | None, home: Home | None = None) -> Iterator["Session"]:
    """`now` is the text of `--now`, which commands find in their context's `obj`."""
    home = home or Home.from_environment()
    with home.database() as conninfo:
        from seatmeter.job.session import start_session

        with start_session(home, conninfo, now) as session:
            yield session
