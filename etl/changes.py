"""Finds the listed files that have something new."""

from collections.abc import Sequence
from functools import cache

from psycopg import sql

from seatmeter.db.database import Connection, sql_file
from seatmeter.etl.files import Entry, Job, ReadPosition
from seatmeter.etl.privacy import Privacy
from seatmeter.etl.reader import job_for
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of

_VERSIONS = [runtime.name for runtime in RUNTIMES], [runtime.parser_version for runtime in RUNTIMES]


def changed_files(
    db: Connection, positions: str, machine: str, entries: Sequence[Entry], privacy: Privacy
) -> list[Job]:
    """`positions` names the table or view of read positions. Only listed files are looked up in it."""
    if not entries:
        return []
    paths, sizes, stamps, _ = zip(*entries, strict=True)
    parameters = {
        "machine": machine,
        # Joining strings is several times quicker than sending arrays. No path holds two slashes in a row.
        "paths": privacy.hide("//".join(paths)),
        "sizes": "{" + ",".join(map(str, sizes)) + "}",
        "stamps": "{" + ",".join(map(str, stamps)) + "}",
        "runtimes": _VERSIONS[0],
        "versions": _VERSIONS[1],
    }
    jobs = []
    for index, *stored in db.execute(_query(positions), parameters):
        entry = entries[index]
        runtime = runtime_of(entry.path)
        assert runtime
        jobs.append(job_for(entry, ReadPosition(*stored) if stored[0] else None, runtime, privacy.digest))
    return jobs


@cache
def _query(positions: str) -> sql.Composed:
    columns = sql.SQL(", ").join(sql.Identifier("stored", name) for name in ReadPosition.__struct_fields__)
    return sql.SQL(sql_file("machines/changed_files").decode()).format(
        positions=sql.Identifier(positions), columns=columns
    )
