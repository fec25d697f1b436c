"""A machine that the hub reaches over SSH, as a source for the loader."""

from collections.abc import Sequence
from typing import BinaryIO

from etl.loader import Job
from etl.sources import Listing
from etl.ssh.download import Downloads
from etl.ssh.link import Link
from etl.ssh.listing import list_folder


class SshSource:
    """For one sync on one thread: connect, list, read ahead, open each job's file in turn, and close."""

    def __init__(self, target: str, folder: str, timeout: float) -> None:
        self._link = Link(target, timeout)
        self._folder = folder

    def connect(self) -> None:
        self._link.connect()

    def list(self) -> Listing:
        return list_folder(self._link, self._folder)

    def read_ahead(self, jobs: Sequence[Job]) -> None:
        self._downloads = Downloads(self._link, jobs)

    def open(self, path: str) -> BinaryIO:
        return self._downloads.open(path)

    def close(self) -> None:
        self._link.close()
