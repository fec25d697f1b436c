"""Prints HTML to PDF, here or in a process of its own."""

import ctypes.util
import gc
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, Pipe
from tempfile import TemporaryFile

from seatmeter.errors import Failure

Printer = Callable[[str], bytes]

_WARM_UP = '<table style="font-family: Inter"><tr><td>a <b style="font-weight: 600">b</b></table>'


def print_pdf(html: str) -> bytes:
    if sys.platform == "darwin":
        # WeasyPrint finds Pango through ctypes, which reads this variable and does not know Homebrew's folder.
        os.environ.setdefault("DYLD_FALLBACK_LIBRARY_PATH", "/opt/homebrew/lib:/usr/local/lib:/usr/lib")
    from weasyprint import HTML
    from weasyprint.urls import URLFetcher

    # Styles and charts are inline, so the renderer has no need to open any address.
    return bytes(HTML(string=html, url_fetcher=URLFetcher(allowed_protocols=())).write_pdf())


@contextmanager
def printer_process() -> Iterator[Printer]:
    """A printer that loads WeasyPrint at once, while the caller opens the database and reads its figures.

    The process waits on a pipe, so it ends with the caller however that ends.
    """
    command, (ours, theirs) = [sys.executable, "-P", "-m", __name__], Pipe()
    with (
        ours,
        TemporaryFile("w+", errors="replace") as complaints,
        subprocess.Popen(command, stdin=theirs.fileno(), stdout=complaints, stderr=complaints) as process,
    ):
        theirs.close()

        def printer(html: str) -> bytes:
            try:
                ours.send(html)
                return ours.recv_bytes()
            except (EOFError, OSError):
                process.wait()
                complaints.seek(0)
                reason = complaints.read().strip().rpartition("\n")[2] or "its process was stopped"
                raise Failure(f"WeasyPrint could not make the PDF: {reason}. Check that Pango is installed.") from None

        try:
            yield printer
        finally:
            process.kill()


def _serve() -> None:
    gc.disable()
    if sys.platform == "linux":
        # WeasyPrint tries Windows' names for each library first, and each miss would run ldconfig, gcc and ld.
        ctypes.util.find_library = lambda name: None
    print_pdf(_WARM_UP)
    gc.freeze()
    caller = Connection(sys.stdin.fileno())
    while True:
        caller.send_bytes(print_pdf(caller.recv()))
        gc.collect()


if __name__ == "__main__":
    _serve()
