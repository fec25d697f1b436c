"""Reads the settings, connects, and brings the schema and the stored rules up to date."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import psycopg

from seatmeter.db.database import connect, tie_to_tables
from seatmeter.db.upgrade.schema import prepare
from seatmeter.errors import Failure
from seatmeter.etl.transform.rules import store_rules
from seatmeter.installation import Installation
from seatmeter.settings.file import load_settings, team_zone
from seatmeter.settings.home import Home
from seatmeter.settings.times import parse_time

_LOG_SEGMENT_BYTES = 16 << 20


@contextmanager
def start_installation(home: Home, conninfo: str, now: str | None) -> Iterator[Installation]:
    settings = load_settings(home.settings_file)
    zone = team_zone(settings)
    moment = parse_time(now, zone, "--now") if now else datetime.now(UTC)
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
