"""A machine that the hub reaches over SSH."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

from seatmeter.etl.runtimes.registry import RUNTIMES, database_of
from seatmeter.etl.sources.files import Entry, Job
from seatmeter.etl.sources.source import Walk
from seatmeter.etl.sources.ssh.download import Downloads
from seatmeter.etl.sources.ssh.link import Link
from seatmeter.etl.sources.ssh.listing import Listing, real_folders


class SshSource:
    """Serves one sync, on one thread."""

    def __init__(self, target: str, timeout: float) -> None:
        self._link = Link(target, timeout)

    def connect(self) -> None:
        self._link.connect()

    def usual_folders(self) -> list[str]:
        return [folder for runtime in reversed(RUNTIMES) for folder in runtime.remote_folders]

    def real_folders(self, paths: Sequence[str]) -> list[str | None]:
        return real_folders(self._link, paths)

    def transcripts(self, walk: Walk) -> Iterator[list[Entry]]:
        return iter(Listing(self._link, walk))

    def read_ahead(self, jobs: Sequence[Job]) -> None:
        self._downloads = Downloads(self._link, [job for job in jobs if not database_of(job.entry.path)])

    def open(self, path: str) -> BinaryIO:
        if database_of(path):
            raise OSError(
                "this database can hold credentials, so it is never copied. Have the machine push instead, "
                "or leave this folder out of its `path`"
            )
        return self._downloads.open(path)

    def close(self) -> None:
        self._link.close()
