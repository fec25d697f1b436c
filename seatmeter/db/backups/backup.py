"""Writes the seatmeter schema to a pg_dump archive, and checks such an archive."""

import os
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

from seatmeter.db.address import why_unreachable
from seatmeter.db.cluster.programs import program
from seatmeter.db.database import Connection, connect, one
from seatmeter.db.psql import run_program
from seatmeter.db.upgrade.schema import is_hub
from seatmeter.errors import Failure, Misuse


def back_up(conninfo: str, file: Path) -> None:
    """The file appears only once it has been read back whole, and only its owner can read it."""
    with connect(conninfo) as db:
        require_hub(db)
        if one(db, "select to_regclass('alembic_version') is null as missing").missing:
            raise Failure("The database holds nothing to back up. Run `seatmeter sync` first.")
        major = server_major(db)
    if file.exists() and file.stat().st_size:
        try:
            format_of(file, major)
        except Failure:
            raise Misuse(f"{file} is not a backup, so it was not overwritten. Name another file.") from None
    with tempfile.TemporaryDirectory(prefix=".seatmeter-", dir=file.parent) as folder:
        draft = Path(folder, file.name)
        draft.touch(0o600)
        arguments = ["--format=custom", "--schema=seatmeter", "--no-password", "--lock-wait-timeout=2min"]
        done = run_program("pg_dump", conninfo, [*arguments, f"--file={draft}"], major=major, stderr=subprocess.PIPE)
        if not done.returncode:
            done = subprocess.run(script_command(draft, major), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode:
            raise Failure(f"No backup was written: {first_error(done.stderr)}. Mend that, then try again.")
        # pg_dump has flushed the file, but not its new name.
        draft.replace(file)
    parent = os.open(file.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)


def script_command(file: Path, major: int | None) -> list[str]:
    """The command that unpacks an archive, and prints it as SQL."""
    return [str(program("pg_restore", major)), "--schema=seatmeter", "--file=-", str(file.absolute())]


def format_of(file: Path, major: int | None) -> str:
    """The number of the last migration in a backup."""
    command = [*script_command(file, major), "--data-only", "--table=alembic_version"]
    script = subprocess.run(command, capture_output=True)
    if b"unsupported version" in script.stderr and (written_by := _postgres_that_wrote(file)):
        raise Failure(
            f"{file} was written by Postgres {written_by}, and the older one here cannot read it (unsupported "
            f"version). Install Postgres {written_by} beside it, and add the backup's history with `seatmeter merge "
            f"{shlex.quote(str(file))}`."
        )
    if script.returncode:
        raise Failure(f"{file} cannot be read: {first_error(script.stderr)}. Choose another backup.")
    if not (found := re.search(rb"FROM stdin;\n(\w+)\n", script.stdout)):
        raise Failure(f"{file} holds no Seatmeter data. Choose a file that `seatmeter backup` wrote.")
    return found[1].decode()


def _postgres_that_wrote(file: Path) -> int | None:
    """An archive's header holds the server's version as text, after its length."""
    with file.open("rb") as archive:
        found = re.search(rb"\0\0\0(\d\d)(?:\.\d|beta|rc|devel)", archive.read(256))
    return int(found[1]) if found else None


def require_hub(db: Connection) -> None:
    if not is_hub(db):
        raise Failure("This role does not own the seatmeter schema. Run this on the hub.")


def server_major(db: Connection) -> int:
    """A newer pg_dump writes what the server's own pg_restore cannot read, and an older one refuses."""
    return db.info.server_version // 10_000


def first_error(errors: bytes) -> str:
    text = errors.decode(errors="replace").strip()
    line = text.partition("\n")[0].rstrip(".")
    if re.search(r"connection to |connection option|could not translate host|invalid .*value", line):
        return f"Postgres cannot be reached: {why_unreachable(text)}"
    return line or "the program was stopped"
