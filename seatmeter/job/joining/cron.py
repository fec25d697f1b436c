"""Puts a laptop's sync into its user's crontab."""

import os
import shlex
import sys
from pathlib import Path
from typing import Any

from crontab import CronItem, CronTab

from seatmeter.errors import OUTSTANDING, Failure
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.settings.home import Home

EVERY_MINUTES = 30
_MARK = "added by seatmeter join"


class NotScheduled(Failure):
    exit_status = OUTSTANDING


class _OtherLine(CronItem):  # type: ignore[misc]
    """A line of the user's, which is written back as it was read."""

    def __init__(self, line: str) -> None:
        super().__init__(command="true")
        self.line = line

    def render(self) -> str:
        return self.line


class _Crontab(CronTab):  # type: ignore[misc]
    """The library would rewrite the user's lines: it disables `NAME = value`, and fails on `MAILTO=`."""

    def append(self, item: Any, line: str = "", read: bool = False, before: Any = None) -> None:
        self.lines.append(_OtherLine(line) if read else item)


def schedule_sync(home: Home) -> None:
    """Replaces the line that an earlier `join` added for this home."""
    command = _sync_command(home)
    try:
        table = _Crontab(user=True)
        earlier = f"{shlex.quote(str(home.sync_log))} 2>&1 # {_MARK}".replace("%", "\\%")
        table.lines[:] = [entry for entry in table.lines if not entry.line.endswith(earlier)]
        while table.lines and not table.lines[-1].line:
            table.lines.pop()
        table.new(command, _MARK).minute.every(EVERY_MINUTES)
        table.write()
    except (OSError, UnicodeError) as error:
        raise NotScheduled(
            f"This machine has joined, but has no schedule: {str(error).strip()}. Install cron and join again, or "
            f"have another scheduler run this every {EVERY_MINUTES} minutes:\n  {command}"
        ) from None


def _sync_command(home: Home) -> str:
    """Cron has none of the shell's variables. The address is not among these, since the home keeps it."""
    names = [name for runtime in RUNTIMES for name in (runtime.folder_variable, *runtime.other_variables)]
    variables = {"SEATMETER_HOME": str(home.folder)} | {name: os.environ[name] for name in names if os.getenv(name)}
    # A clone's script installs whatever an update of the clone needs.
    script = Path(sys.prefix).parent / "scripts" / "run"
    is_clone = script.is_file() and script.parents[1] == Path(__file__).parents[3]
    program = [str(script)] if is_clone else [sys.executable, "-P", "-m", "seatmeter"]
    settings = [f"{name}={shlex.quote(value)}" for name, value in variables.items()]
    return f"{' '.join(settings)} {shlex.join(program)} sync >{shlex.quote(str(home.sync_log))} 2>&1"
