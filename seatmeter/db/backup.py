"""Writes the seatmeter schema to a pg_dump archive."""

import os
import subprocess
import tempfile
from pathlib import Path

from seatmeter.db.client import run_client
from seatmeter.db.database import Connection, connect, one
from seatmeter.errors import Failure


def back_up(conninfo: str, file: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with connect(conninfo) as db:
        require_hub(db)
        if one(db, "select to_regclass('alembic_version') is null as missing").missing:
            raise Failure("The database holds nothing to back up. Run `seatmeter sync` first.")
        major = server_major(db)
    with tempfile.TemporaryDirectory(prefix=".seatmeter-", dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.touch(0o600)
        arguments = ["--format=custom", "--schema=seatmeter", "--no-password", f"--file={draft}"]
        dump = run_client("pg_dump", conninfo, arguments, major=major, stderr=subprocess.PIPE)
        if dump.returncode:
            raise Failure(f"No backup was written: {complaint(dump.stderr)}. Mend that, then try again.")
        # pg_dump has flushed the file, but not its new name.
        draft.replace(file)
    parent = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)


def require_hub(db: Connection) -> None:
    if db.execute(
        "select 1 from pg_namespace where nspname = 'seatmeter' and not pg_has_role(nspowner, 'usage')"
    ).fetchone():
        raise Failure("This role does not own the seatmeter schema. Run this on the hub.")


def server_major(db: Connection) -> int:
    """A newer pg_dump writes what the server's own pg_restore cannot read, and an older one refuses."""
    return db.info.server_version // 10_000


def complaint(errors: bytes) -> str:
    lines = errors.decode(errors="replace").strip().splitlines()
    return lines[0].rstrip(".") if lines else "the program was stopped"
