"""A machine that the hub reaches over SSH, as a source for the loader."""

from collections.abc import Sequence
from typing import BinaryIO

from seatmeter.etl.sources.local import Listing
from seatmeter.etl.sources.ssh.download import Downloads, Wanted
from seatmeter.etl.sources.ssh.link import Link
from seatmeter.etl.sources.ssh.listing import list_folder


class SshSource:
    """For one sync on one thread: connect, list, read ahead, open each file in turn, and close."""

    def __init__(self, target: str, folder: str, timeout: float) -> None:
        self._link = Link(target, timeout)
        self._folder = folder

    def connect(self) -> None:
        self._link.connect()

    def list(self) -> Listing:
        return list_folder(self._link, self._folder)

    def read_ahead(self, files: Sequence[Wanted]) -> None:
        self._downloads = Downloads(self._link, files)

    def open(self, path: str) -> BinaryIO:
        return self._downloads.open(path)

    def close(self) -> None:
        self._link.close()
