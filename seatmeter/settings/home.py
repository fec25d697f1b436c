"""Seatmeter's home folder, and what lies in it."""

import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

import platformdirs

from seatmeter.errors import Misuse

# It holds the demo's transcripts, and shows that a home is the demo's own.
DEMO_TEAM_FOLDER = "made-up-team"


@dataclass(frozen=True)
class Home:
    folder: Path
    database_url: str | None = field(default=None, repr=False)

    @classmethod
    def from_environment(cls) -> "Home":
        folder = os.environ.get("SEATMETER_HOME")
        if not folder:
            folder = platformdirs.user_data_dir("seatmeter")
        home = cls(Path(folder).expanduser().absolute())
        # The made-up team must never reach the real team's server.
        if os.path.isdir(home.folder / DEMO_TEAM_FOLDER):
            return home
        url = os.environ.get("SEATMETER_DATABASE_URL", "").strip() or home._kept_address()
        # People paste URLs in SQLAlchemy's form, which libpq refuses.
        return cls(home.folder, url.replace("postgresql+psycopg:", "postgresql:") or None)

    @property
    def address_file(self) -> Path:
        """Where `join` keeps the address of the team's server."""
        return self.folder / "database-url"

    def _kept_address(self) -> str:
        if not os.path.exists(self.address_file):
            return ""
        return self.read_secret(self.address_file.name, str(self.address_file), "the server's URL").strip()

    def keep_address(self, address: str) -> None:
        """Only its owner can read the file, from the first byte on."""
        self.make()
        self.address_file.touch(0o600)
        self.address_file.chmod(0o600)
        self.address_file.write_text(address + "\n", "utf-8")

    @property
    def sync_log(self) -> Path:
        return self.folder / "sync.log"

    @property
    def settings_file(self) -> Path:
        return self.folder / "seatmeter.toml"

    @property
    def cluster(self) -> Path:
        return self.folder / "postgres"

    @property
    def uses_server(self) -> Path:
        """A file that says this home is the hub of a Postgres server, so any private cluster in it is out of date."""
        return self.folder / "uses-server"

    @property
    def has_unmoved_history(self) -> bool:
        return os.path.exists(self.cluster / "data") and not self.uses_server.exists()

    @property
    def reports(self) -> Path:
        return self.folder / "reports"

    @property
    def backups(self) -> Path:
        return self.folder / "backups"

    @property
    def backups_elsewhere(self) -> Path:
        """A file that says backups have gone to another folder. If that folder has none, its disk is missing."""
        return self.folder / "backups-elsewhere"

    def safety_copy(self, now: datetime) -> Path:
        """A free name for what a restore replaces."""
        stem = f"before-restore-{now.astimezone(UTC):%Y%m%dT%H%M%SZ}"
        return next(file for n in count(1) if not (file := self.backups / f"{stem}-{n}.dump").exists())

    def path(self, setting: str) -> Path:
        """A path from the settings. A relative one starts here, wherever the command was run."""
        return self.folder / os.path.expanduser(setting)

    def read_secret(self, setting: str, key: str, holds: str) -> str:
        """The error leaves the path out, since it may be the secret itself, put under the wrong key."""
        try:
            return self.path(setting).read_text("utf-8-sig")
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else "Not UTF-8 text"
            raise Misuse(
                f"{key}: {reason}. Name a file that holds {holds} and that this user can read; "
                f"a relative path starts in {self.folder}."
            ) from None

    def make(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
