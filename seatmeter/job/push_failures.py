"""Tells the hub when a laptop's sync stops, since nobody reads the output of a laptop's cron job."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from seatmeter.job.opening import open_session
from seatmeter.settings.home import Home

if TYPE_CHECKING:
    from seatmeter.job.session import Session


@contextmanager
def open_for_sync(now: str | None, home: Home, repair: bool = False) -> Iterator["Session"]:
    """Opens a session. On a laptop, the hub hears of any error in opening or using it, which is then raised."""
    session = None
    try:
        with open_session(now, home, repair) as session:
            yield session
    except Exception as error:
        if home.database_url and not (session and session.is_hub):
            # The first error is the one to show, so one in sending it is dropped.
            with suppress(Exception):
                _send(home.database_url, error, session.now if session else datetime.now(UTC))
        raise


def _send(url: str, error: Exception, at: datetime) -> None:
    """It takes a connection of its own, since the session's may be what failed."""
    from seatmeter.db.database import connect
    from seatmeter.db.schema import is_hub
    from seatmeter.etl.inbox import send_failure

    with connect(url) as db:
        if not is_hub(db):
            send_failure(db, error, at)
