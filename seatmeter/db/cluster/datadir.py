"""Makes the private cluster's data folder, and runs Postgres's programs on it as its owner."""

import os
import pwd
import shutil
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from seatmeter.db.cluster.programs import program
from seatmeter.errors import Failure

ROLE = "seatmeter"
LOG_LIMIT_BYTES = 1_000_000


class CannotOpen(Failure):
    """The data folder is there, but no Postgres on this machine can start on it."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} If there is a backup, `seatmeter run` comes back from it. {remedy}")
        self.cause, self.remedy = cause, remedy


def make_folder(folder: Path) -> None:
    # Without /proc, root's server has to walk the real path to its data.
    mode = 0o711 if os.geteuid() == 0 and sys.platform != "linux" else 0o700
    folder.mkdir(mode, parents=True, exist_ok=True)


def major_version(data: Path) -> int:
    try:
        return int((data / "PG_VERSION").read_text())
    except (FileNotFoundError, ValueError):
        cause = f"The database in {data} is damaged: its PG_VERSION file is missing or unreadable."
        raise CannotOpen(cause, "To start afresh from the transcripts, move that folder away.") from None


def server_program(data: Path) -> Path:
    """Only the major version that made a data folder can open it."""
    major = major_version(data)
    try:
        return program("postgres", major)
    except Failure as failure:
        remedy = f"{failure} Or move {data} away, and load a backup of your own with `seatmeter restore`."
        raise CannotOpen(f"Postgres {major}, which made the database, is gone.", remedy) from None


def create(data: Path, alive: int, meanwhile: Callable[[], object]) -> None:
    """The folder gets its name only once it is whole and on disk, so a killed attempt is redone."""
    draft = data.with_name("data.new")
    if draft.exists():
        shutil.rmtree(draft)
    draft.mkdir(0o700)
    options = ["--auth=trust", f"--username={ROLE}", "--encoding=UTF8", "--locale=C", "--no-sync"]
    with spawn(program("postgres").with_name("initdb"), options, draft, alive) as initdb:
        meanwhile()
    if initdb.returncode:
        raise Failure(f"{data}: the database could not be made. {log_excerpt(data)}")
    # initdb would flush its thousand files one by one; together they share journal commits.
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(_flush, [draft, *draft.rglob("*")]))
    draft.rename(data)
    _flush(data.parent)


def spawn(executable: Path, options: list[str], data: Path, alive: int) -> subprocess.Popen[bytes]:
    """Start a program on the data folder. It and its children keep the descriptor `alive` open."""
    owner = _unprivileged_owner(data) if os.geteuid() == 0 else None
    handle = os.open(data, os.O_RDONLY | os.O_DIRECTORY)
    # An inherited descriptor reaches the data without passing through folders closed to its owner.
    path = f"/proc/self/fd/{handle}" if owner and sys.platform == "linux" else data
    try:
        with open(_log(data), "ab") as log:
            if log.tell() > LOG_LIMIT_BYTES:
                log.truncate(0)
            return subprocess.Popen(
                [executable, "-D", path, *options],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                # The caller's secrets and PG* variables stay out, and macOS's server insists on LC_ALL.
                env={"PATH": os.defpath, "LC_ALL": "C", "TZ": "UTC"},
                pass_fds=(alive, handle),
                # Ctrl-C on one command must not stop the server under another.
                start_new_session=True,
                user=owner[0] if owner else None,
                group=owner[1] if owner else None,
                extra_groups=[] if owner else None,
            )
    except PermissionError as error:
        raise Failure(
            f"{error.filename}: permission denied. Postgres never runs as root, so install it where "
            f"every user can run it, and check who owns {data.parent}."
        ) from None
    finally:
        os.close(handle)


def log_excerpt(data: Path) -> str:
    lines = _log(data).read_text(errors="replace").strip().splitlines()
    return "\n  ".join([f"Mend what {_log(data)} reports, then try again:", *lines[-5:]])


def _log(data: Path) -> Path:
    return data.with_name("server.log")


def _unprivileged_owner(data: Path) -> tuple[int, int]:
    """The folder's user and group, after handing it over if it is root's: new, or copied by root."""
    status = data.stat()
    if status.st_uid != 0:
        return status.st_uid, status.st_gid
    try:
        account = pwd.getpwnam("postgres")
    except KeyError:
        account = pwd.getpwnam("nobody")
    for path in [*data.rglob("*"), data]:
        os.lchown(path, account.pw_uid, account.pw_gid)
    return account.pw_uid, account.pw_gid


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
