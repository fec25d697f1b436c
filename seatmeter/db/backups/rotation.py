"""Names the automatic backups, and decides which are kept. No other file is ever removed."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime
from pathlib import Path

_NAME = re.compile(r"auto-(\d+)-(\d{8}T\d{4}Z)-(\d+)-steps-since-(\d{8})\.dump")


@dataclass(frozen=True)
class AutomaticBackup:
    """They are ordered by `number`, since a wrong clock can date one in the future."""

    folder: Path
    number: int
    taken_at: datetime
    steps: int
    first_day: date

    @property
    def file(self) -> Path:
        taken = f"{self.taken_at.astimezone(UTC):%Y%m%dT%H%MZ}"
        return self.folder / f"auto-{self.number:04}-{taken}-{self.steps}-steps-since-{self.first_day:%Y%m%d}.dump"


def automatic_backups(*folders: Path) -> list[AutomaticBackup]:
    """The latest first."""
    found = []
    for folder in folders:
        with suppress(OSError):
            found += [
                AutomaticBackup(folder, int(n[1]), datetime.fromisoformat(n[2]), int(n[3]), date.fromisoformat(n[4]))
                for file in folder.iterdir()
                if (n := _NAME.fullmatch(file.name))
            ]
    return sorted(found, key=lambda backup: backup.number, reverse=True)


def rotate(backups: list[AutomaticBackup], keep: int) -> None:
    """Keeps the one with the most steps and the one that reaches furthest back, and then the latest.

    So however long a database stays emptier than it once was, its backups never push the good one out.
    """
    fullest = max(backups, key=lambda backup: backup.steps)
    longest = max(backups, key=lambda backup: (-backup.first_day.toordinal(), backup.steps))
    for backup in list(dict.fromkeys([fullest, longest, *backups]))[keep:]:
        backup.file.unlink(missing_ok=True)


def remove_drafts(folder: Path) -> None:
    """Removes what a run left behind that was killed during its backup."""
    for draft in folder.glob(".seatmeter-*/auto-*.dump"):
        draft.unlink()
        draft.parent.rmdir()
