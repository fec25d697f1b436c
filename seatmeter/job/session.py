"""What a command works with: the settings, the clock and an open, current database."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import msgspec
import psycopg

from seatmeter.db.database import Connection, Lock, connect, locked, tie_to_tables
from seatmeter.db.schema import prepare
from seatmeter.errors import Failure
from seatmeter.etl.admission import admit_pushes
from seatmeter.etl.derive import derive
from seatmeter.etl.prices import price_new_models
from seatmeter.etl.rules import Rules, store_rules
from seatmeter.etl.runtimes.registry import action_kinds
from seatmeter.etl.summaries import summarise
from seatmeter.job.account_rules import assign_accounts
from seatmeter.settings.file import load_settings, team_zone
from seatmeter.settings.home import Home
from seatmeter.settings.model import Settings
from seatmeter.settings.times import parse_time

_LOG_SEGMENT_BYTES = 16 << 20


@dataclass(frozen=True)
class Session:
    home: Home
    settings: Settings
    zone: ZoneInfo
    now: datetime
    conninfo: str
    db: Connection
    is_hub: bool
    rules: Rules

    def time(self, text: str, option: str) -> datetime:
        return parse_time(text, self.zone, option, self.now)

    def refresh(self) -> None:
        """Derives and prices whatever was loaded, by anyone. A machine that pushes leaves that to the hub."""
        if not self.is_hub:
            return
        admit_pushes(self.db, self.conninfo, self.now)
        with locked(self.db, Lock.DERIVE):
            derive(self.db, self.conninfo)
            assign_accounts(self.db, self.settings)
            price_new_models(self.db, self.rules.prices, self.rules.aliases)
            summarise(self.db, self.settings.repositories)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Current figures that hold still while they are read."""
        with ExitStack() as stack:
            # The first query fixes the snapshot, and the lock keeps another process's half-done derive out of it.
            with locked(self.db, Lock.DERIVE):
                self.refresh()
                stack.enter_context(self.db.transaction())
                self.db.execute("set transaction isolation level repeatable read; select")
            yield self.db


@contextmanager
def start_session(home: Home, conninfo: str, now: str | None) -> Iterator[Session]:
    settings = load_settings(home.settings_file)
    zone = team_zone(settings)
    moment = parse_time(now, zone, "--now") if now else datetime.now(UTC)
    rules = _rules(settings, zone)
    try:
        with connect(conninfo) as db:
            is_hub = prepare(db)
            if is_hub:
                store_rules(db, rules)
            yield Session(home, settings, zone, moment, tie_to_tables(db, conninfo), db, is_hub, rules)
    except psycopg.errors.InsufficientPrivilege as error:
        raise Failure(f"Postgres refused: {error.diag.message_primary}. Run this on the hub.") from None
    except (psycopg.OperationalError, psycopg.InterfaceError) as error:
        # With no room for its log, Postgres only drops the connection.
        is_full = not home.database_url and shutil.disk_usage(home.folder).free < _LOG_SEGMENT_BYTES
        if is_full or isinstance(error, psycopg.errors.DiskFull):
            raise Failure("The database's disk is full. Free some space and try again; nothing is lost.") from None
        reason = error.diag.message_primary or str(error).splitlines()[0]
        raise Failure(f"Postgres failed: {reason}. Try again; nothing is lost.") from None


def _rules(settings: Settings, zone: ZoneInfo) -> Rules:
    return Rules(
        zone.key,
        [msgspec.structs.replace(r, cwd=r.cwd and os.path.expanduser(r.cwd).rstrip("/")) for r in settings.seats],
        action_kinds(
            {kind: added.tools for kind, added in settings.kinds.items()},
            {kind: added.programs for kind, added in settings.kinds.items()},
        ),
        {model: rates if isinstance(rates, list) else [rates] for model, rates in settings.prices.items()},
        settings.aliases,
    )
