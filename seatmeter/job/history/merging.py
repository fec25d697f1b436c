"""Adds another database's history to this one. Evidence may come in any order or twice, so nothing is replaced."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from psycopg import sql

from seatmeter.db.backups.restore import restore
from seatmeter.db.cluster.private import private_cluster
from seatmeter.db.database import Connection, Lock, connect, locked, one, sql_file
from seatmeter.db.upgrade.schema import prepare
from seatmeter.etl.rows.tables import EVIDENCE
from seatmeter.etl.transform.rules import store_rules
from seatmeter.installation import Installation
from seatmeter.reports.layout.words import count, listed

_COUNTED = ("sighting", "change", "typed_reading")
_EVIDENCE = [table.name for table in EVIDENCE]
_HISTORY = (*_EVIDENCE, "change", "typed_reading", "machine", "lost_span")
_HUB_RECORDS = ("transcript_file", "issued_report", "allowance_warning", "price_list", "outbox", "delivery")


class Missing(NamedTuple):
    """What the other database has and this one lacks."""

    steps: int
    changes: int
    readings: int

    def __str__(self) -> str:
        typed = [(self.changes, "logged change"), (self.readings, "meter reading")]
        return listed([count(self.steps, "step"), *(count(n, noun) for n, noun in typed if n)])


@contextmanager
def other_database(installation: Installation, cluster: Path, backup: Path | None = None) -> Iterator[Connection]:
    """Opens a private cluster, loaded with `backup` if one is given, and brings it to this database's format."""
    # This needs SQLAlchemy, which is slow to import.
    from seatmeter.etl.push.admission import admit_pushes

    with private_cluster(cluster) as conninfo:
        if backup:
            restore(conninfo, backup, None)
        with connect(conninfo) as other:
            prepare(other)
            store_rules(other, installation.settings, installation.zone)
            admit_pushes(other, conninfo, installation.now)
            other.execute("set default_transaction_isolation = 'repeatable read'")
            yield other


def missing_history(db: Connection, other: Connection) -> Missing:
    with _staged(db, other, _COUNTED) as missing:
        return missing


def merge(db: Connection, other: Connection, *, is_same_hub: bool) -> Missing:
    """Returns what was added. It is one transaction."""
    with locked(db, Lock.DERIVE), _staged(db, other, _HISTORY + _HUB_RECORDS * is_same_hub) as missing:
        if not is_same_hub:
            # This hub must not start to read folders or hosts that another's settings named.
            db.execute("update other_machine set origin = null, retired = retired or not pushes")
        db.execute(sql_file("restore/merge_history"))
        for table in _EVIDENCE:
            db.execute(f"insert into {table} select * from other_{table} except select * from {table}".encode())
            db.execute(f"analyze {table}".encode())
        if is_same_hub:
            db.execute(sql_file("restore/merge_hub_records"))
        return missing


def merge_backup(installation: Installation, file: Path) -> Missing:
    """A backup can only be read by loading it, so it goes into a cluster that lasts for this call."""
    installation.home.make()
    with (
        tempfile.TemporaryDirectory(prefix=".merge-", dir=installation.home.folder) as folder,
        other_database(installation, Path(folder, "postgres"), file) as other,
    ):
        return merge(installation.db, other, is_same_hub=False)


@contextmanager
def _staged(db: Connection, other: Connection, tables: tuple[str, ...]) -> Iterator[Missing]:
    """A transaction in which each of the other database's tables is a temporary one, named other_TABLE."""
    with db.transaction(), other.transaction():
        for table in tables:
            name, staged = sql.Identifier(table), sql.Identifier(f"other_{table}")
            db.execute(sql.SQL("create temp table {} on commit drop as table {} limit 0").format(staged, name))
            described = other.execute(sql.SQL("table {} limit 0").format(name)).description or ()
            columns = sql.SQL(", ").join(sql.Identifier(column.name) for column in described)
            with (
                other.cursor().copy(sql.SQL("copy {} to stdout").format(name)) as source,
                db.cursor().copy(sql.SQL("copy {} ({}) from stdin").format(staged, columns)) as target,
            ):
                for block in source:
                    target.write(block)
            db.execute(sql.SQL("analyze {}").format(staged))
        yield Missing(*one(db, sql_file("restore/count_missing")))
