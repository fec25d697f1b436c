"""Finds the listed files that have something new."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from psycopg import sql

from seatmeter.db.database import Connection, one, sql_file
from seatmeter.etl.load.privacy import Privacy
from seatmeter.etl.load.reader import job_for
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.registry import RUNTIMES, runtime_of
from seatmeter.etl.runtimes.runtime import reading_version
from seatmeter.etl.sources.files import Entry, Job

_FILES_TO_A_LOT = 20_000


def changed_files(
    db: Connection, positions: str, machine: str, listing: Iterator[list[Entry]], privacy: Privacy
) -> Iterator[list[Job]]:
    """The files in lots of a bounded size. Each lot is oldest first, so that steps lie in about the order of time.

    `positions` names the table or view of read positions. Only listed files are looked up in it.
    """
    while True:
        jobs: list[Job] = []
        # Postgres compares one batch while we list the next. The thread ends before a load, which may fork.
        with ThreadPoolExecutor(1) as pool:
            comparing = pool.submit(list[Job])
            for entries in listing:
                jobs += comparing.result()
                comparing = pool.submit(_compare, db, positions, machine, entries, privacy)
                if len(jobs) >= _FILES_TO_A_LOT:
                    break
            jobs += comparing.result()
        if not jobs:
            return
        # A file is listed twice where one of a machine's folders lies inside another.
        unique = {job.entry.path: job for job in jobs}
        yield sorted(unique.values(), key=lambda job: (job.entry.modified, job.entry.path))


def _compare(db: Connection, positions: str, machine: str, entries: Sequence[Entry], privacy: Privacy) -> list[Job]:
    if not entries:
        return []
    paths, sizes, stamps, _ = zip(*entries, strict=True)
    rereadings = one(db, "select rereadings from parsing_rules").rereadings
    versions = {runtime.name: reading_version(runtime, rereadings) for runtime in RUNTIMES}
    parameters = {
        "machine": machine,
        # Joining strings is several times quicker than sending arrays. No path holds two slashes in a row.
        "paths": privacy.hide("//".join(paths)),
        "sizes": "{" + ",".join(map(str, sizes)) + "}",
        "stamps": "{" + ",".join(map(str, stamps)) + "}",
        "runtimes": list(versions),
        "versions": list(versions.values()),
        "work_digest": privacy.work_digest,
    }
    jobs = []
    for index, *stored in db.execute(_query(positions), parameters):
        entry = entries[index]
        runtime = runtime_of(entry.path)
        assert runtime
        jobs.append(
            job_for(
                entry, ReadPosition(*stored) if stored[0] else None, runtime, versions[runtime.name], privacy.digest
            )
        )
    return jobs


@cache
def _query(positions: str) -> sql.Composed:
    columns = sql.SQL(", ").join(sql.Identifier("stored", name) for name in ReadPosition.__struct_fields__)
    return sql.SQL(sql_file("machines/changed_files").decode()).format(
        positions=sql.Identifier(positions), columns=columns
    )
