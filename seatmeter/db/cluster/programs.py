"""Find Postgres's programs, which Debian and Homebrew keep off the PATH."""

import glob
import os
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from seatmeter.errors import Failure

OLDEST_MAJOR = 15

# The star stands for the major version, so these need not be run to learn it.
VERSIONED_FOLDERS = (
    "/usr/lib/postgresql/*/bin",
    "/opt/homebrew/opt/postgresql@*/bin",
    "/usr/local/opt/postgresql@*/bin",
    "/home/linuxbrew/.linuxbrew/opt/postgresql@*/bin",
    "/Applications/Postgres.app/Contents/Versions/*/bin",
)


def program(name: str, major: int | None = None) -> Path:
    """The program of that major version, or else the newest installed one."""
    for version, path in _installed(name):
        if version >= OLDEST_MAJOR and major in (None, version):
            return path
    if major is None:
        raise Failure(
            f"Postgres's `{name}` ({OLDEST_MAJOR} or newer) is not installed. Install it with "
            "`apt-get install postgresql`, `brew install postgresql@17` or "
            "`conda install -c conda-forge postgresql`."
        )
    raise Failure(
        f"The database needs `{name}` from Postgres {major}, which is not installed. Install it with "
        f"`apt-get install postgresql-{major}` (apt.postgresql.org has every version), "
        f"`brew install postgresql@{major}` or `conda install -c conda-forge postgresql={major}`."
    )


def _installed(name: str) -> Iterator[tuple[int, Path]]:
    versioned = []
    for pattern in VERSIONED_FOLDERS:
        before, after = f"{pattern}/{name}".split("*")
        for match in glob.glob(f"{before}*{after}"):
            version = match.removeprefix(before).removesuffix(after)
            if version.isdecimal():
                versioned.append((int(version), Path(match)))
    yield from sorted(versioned, reverse=True)

    for folder in os.get_exec_path():
        path = Path(folder, name)
        if path.is_absolute() and os.access(path, os.X_OK):
            banner = subprocess.run([path, "--version"], capture_output=True).stdout
            if found := re.search(rb"\(PostgreSQL\) (\d+)", banner):
                yield int(found[1]), path
