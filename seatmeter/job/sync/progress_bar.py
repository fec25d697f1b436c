"""Shows how many of the bytes that a sync has found are loaded."""

import sys


class ProgressBar:
    """Draws on a terminal only, and only when told, since a thread of its own would rule out forking."""

    def __init__(self) -> None:
        self._total = 0
        self._bar = None
        if sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import BarColumn, DownloadColumn, Progress

            columns = "Loading", BarColumn(), DownloadColumn()
            self._bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
            self._task = self._bar.add_task("", total=0)
            self._drawn_at = 0.0

    def expect(self, size: int) -> None:
        self._total += size
        if self._bar and size:
            self._bar.update(self._task, total=self._total)
            self._bar.start()

    def advance(self, size: int) -> None:
        if self._bar:
            self._bar.advance(self._task, size)
            if self._bar.get_time() > self._drawn_at + 0.1:
                self._drawn_at = self._bar.get_time()
                self._bar.refresh()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
