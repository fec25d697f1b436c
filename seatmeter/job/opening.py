"""Opens the installation that a command works with."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import psycopg

from seatmeter.db.cluster.datadir import CannotOpen
from seatmeter.db.database import connect, tie_to_tables
from seatmeter.db.location import database_of
from seatmeter.db.upgrade.schema import prepare
from seatmeter.errors import Failure
from seatmeter.etl.transform.rules import store_rules
from seatmeter.installation import Installation
from seatmeter.job.history.moving import settle_on_server
from seatmeter.job.history.recovery import recover, retire_cluster
from seatmeter.settings.file import load_settings, team_zone
from seatmeter.settings.home import Home
from seatmeter.settings.times import read_clock

_LOG_SEGMENT_BYTES = 16 << 20


@contextmanager
def open_installation(now: str | None, home: Home | None = None, repair: bool = False) -> Iterator[Installation]:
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
            cause = retire_cluster(home, problem)
            conninfo = stack.enter_context(database_of(home))

        with start_installation(home, conninfo, now) as installation:
            if home.database_url:
                settle_on_server(installation)
            if not recover(installation, cause):
                yield installation
                return
        # The backup brought the rules of its own time, and opening it again stores today's.
        with start_installation(home, conninfo, now) as installation:
            yield installation


@contextmanager
def start_installation(home: Home, conninfo: str, now: str | None) -> Iterator[Installation]:
    """Reads the settings, connects, and brings the schema and the stored rules up to date."""
    settings = load_settings(home.settings_file)
    zone = team_zone(settings)
    moment = read_clock(now, zone)
    try:
        with connect(conninfo) as db:
            is_hub = prepare(db)
            if is_hub:
                store_rules(db, settings, zone)
            yield Installation(home, settings, zone, moment, tie_to_tables(db, conninfo), db, is_hub)
    except psycopg.errors.InsufficientPrivilege as error:
        raise Failure(f"Postgres refused: {error.diag.message_primary}. Run this on the hub.") from None
    except (psycopg.OperationalError, psycopg.InterfaceError) as error:
        # With no room for its log, Postgres only drops the connection.
        is_full = not home.database_url and shutil.disk_usage(home.folder).free < _LOG_SEGMENT_BYTES
        if is_full or isinstance(error, psycopg.errors.DiskFull):
            raise Failure("The database's disk is full. Free some space and try again; nothing is lost.") from None
        reason = error.diag.message_primary or str(error).splitlines()[0]
        raise Failure(f"Postgres failed: {reason}. Try again; nothing is lost.") from None
