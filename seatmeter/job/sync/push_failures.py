"""Tells the hub when a laptop's sync stops, since nobody reads the output of a laptop's cron job."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime

from seatmeter.db.database import connect
from seatmeter.db.upgrade.schema import is_hub
from seatmeter.etl.push.inbox import send_failure
from seatmeter.installation import Installation
from seatmeter.job.opening import open_installation
from seatmeter.settings.home import Home
from seatmeter.settings.times import read_clock


@contextmanager
def open_for_sync(now: str | None, home: Home, repair: bool = False) -> Iterator[Installation]:
    """Opens the installation. On a laptop, the hub hears of any error in opening or using it, which is then raised."""
    installation = None
    try:
        with open_installation(now, home, repair) as installation:
            yield installation
    except Exception as error:
        if home.database_url and not (installation and installation.is_hub):
            # The first error is the one to show, so one in sending it is dropped.
            with suppress(Exception):
                _send(home.database_url, error, installation.now if installation else read_clock(now))
        raise


def _send(url: str, error: Exception, at: datetime) -> None:
    """It takes a connection of its own, since the installation's may be what failed."""
    with connect(url) as db:
        if not is_hub(db):
            send_failure(db, error, at)
