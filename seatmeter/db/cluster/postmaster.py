"""Starts and stops the private cluster's server. The caller lets only one command in at a time.

Every process of the server inherits a lock on `alive.lock`. So the lock is free exactly when all of
them are gone, which a process id cannot tell after a kill or a reboot.
"""

import os
import signal
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from seatmeter.db.cluster import datadir
from seatmeter.db.cluster.file_locks import lock_file, try_lock
from seatmeter.errors import Failure

DATABASE = "postgres"
PORT = 5432
SOCKET_NAME = f".s.PGSQL.{PORT}"
POLL_SECONDS = 0.0005
PATIENCE_SECONDS = 60
ORDERLY_SECONDS = 20
# A start after a crash replays up to max_wal_size of log, which takes minutes on a slow disk.
LONGEST_START_SECONDS = 30 * 60

SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    # Relative to the data folder, so that the length of its path does not matter.
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "shared_buffers": "96MB",
    "work_mem": "32MB",
    "random_page_cost": 1.1,
    "jit": "off",
    # A shared hash table can outgrow a container's 64 MB of /dev/shm.
    "enable_parallel_hash": "off",
    "wal_level": "minimal",
    "max_wal_senders": 0,
    "max_wal_size": "4GB",
    "wal_init_zero": "off",
    "max_logical_replication_workers": 0,
    # A killed command's query would otherwise run to its end, holding its locks.
    "client_connection_check_interval": "250ms",
    # Errors quote values and statements. This level ranks above them, and keeps starts and crashes.
    "log_min_messages": "log",
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}

# Kept until reaped, since the command that starts a server is not always the one that stops it.
_children: list[subprocess.Popen[bytes]] = []


def ensure_running(data: Path, socket_folder: Path, meanwhile: Callable[[], object]) -> None:
    with lock_file(data.with_name("alive.lock")) as alive:
        deadline = time.monotonic() + PATIENCE_SECONDS
        last_deadline = time.monotonic() + LONGEST_START_SECONDS
        while not try_lock(alive):
            state = _probe(socket_folder)
            if state == "ready":
                meanwhile()
                return
            if state == "busy" and _pid_file(data)[7:8] == ["stopping"]:
                # The command that was stopping it is gone, since this one has been let in.
                stop(data, socket_folder)
                deadline = min(time.monotonic() + PATIENCE_SECONDS, last_deadline)
            elif state == "busy":
                # Recovery takes as long as the interrupted load was large.
                deadline = min(time.monotonic() + PATIENCE_SECONDS, last_deadline)
            if time.monotonic() > deadline:
                raise Failure(
                    f"{data}: processes of an earlier Postgres server still hold the database but do not "
                    f"answer. End those that `lsof {data.with_name('alive.lock')}` lists, then try again."
                )
            time.sleep(0.01)
        if not data.exists():
            datadir.create(data, alive, meanwhile)
        server = _start(data, alive)
    meanwhile()
    deadline = time.monotonic() + LONGEST_START_SECONDS
    while _pid_file(data)[7:8] != ["ready"] or _pid_file(data)[:1] != [str(server.pid)]:
        if server.poll() is not None:
            raise Failure(
                f"{data}: Postgres did not start. If that folder is damaged, move it away, and the next command "
                f"restores the latest backup. {datadir.log_excerpt(data)}"
            )
        if time.monotonic() > deadline:
            raise Failure(f"{data}: Postgres has not finished starting. Try again. {datadir.log_excerpt(data)}")
        time.sleep(POLL_SECONDS)


def stop(data: Path, socket_folder: Path) -> None:
    """Return once the files are at rest, so that the folder can be copied, removed or unmounted."""
    with lock_file(data.with_name("alive.lock")) as alive:
        start, signal_at = time.monotonic(), 0.0
        while not try_lock(alive) and (waited := time.monotonic() - start) < PATIENCE_SECONDS:
            # Only a server that answers proves that the id in the file is still its own.
            if waited >= signal_at and (state := _probe(socket_folder)) != "silent":
                # An orderly stop can hang during crash recovery. An immediate one loses no commit either.
                orderly = state == "ready" and not signal_at
                with suppress(IndexError, ProcessLookupError):
                    os.kill(int(_pid_file(data)[0]), signal.SIGINT if orderly else signal.SIGQUIT)
                signal_at = waited + ORDERLY_SECONDS
            time.sleep(POLL_SECONDS)
    _children[:] = [child for child in _children if child.poll() is None]


def _start(data: Path, alive: int) -> subprocess.Popen[bytes]:
    # Postgres refuses to start if a dead server's id has been reused. A file that names another socket
    # folder is from a server started by hand, which our lock says nothing about.
    if _pid_file(data)[4:5] in ([], [""], ["."]):
        (data / "postmaster.pid").unlink(missing_ok=True)
        (data / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
    options = [f"--{name}={value}" for name, value in SETTINGS.items()]
    server = datadir.spawn(datadir.server_program(data), options, data, alive)
    _children.append(server)
    return server


def _pid_file(data: Path) -> list[str]:
    try:
        return [line.strip() for line in (data / "postmaster.pid").read_text(errors="replace").split("\n")]
    except FileNotFoundError:
        return []


def _probe(socket_folder: Path) -> Literal["ready", "busy", "silent"]:
    """Ask as pg_isready does: the pid file still says "ready" while a server recovers from a crash."""
    startup = f"\0\3\0\0user\0{datadir.ROLE}\0database\0{DATABASE}\0\0".encode()
    try:
        with socket.socket(socket.AF_UNIX) as link:
            link.settimeout(5)
            link.connect(str(socket_folder / SOCKET_NAME))
            link.sendall((len(startup) + 4).to_bytes(4) + startup)
            reply = link.recv(4096)
    except OSError:
        return "silent"
    cannot_connect_now = b"C57P03\0"
    return "busy" if cannot_connect_now in reply else "ready" if reply else "silent"
