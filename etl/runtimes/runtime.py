"""What loading needs to know about a client. Each folder here implements `Runtime` for one."""

import os
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, tzinfo
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Protocol

from seatmeter.client import Client
from seatmeter.etl.classify.shell import Shell
from seatmeter.etl.rows.evidence import Evidence
from seatmeter.etl.rows.positions import ReadPosition
from seatmeter.etl.runtimes.salvage import LineDecoder

EARLIEST = datetime(2023, 1, 1, tzinfo=UTC)
LATEST = datetime(2100, 1, 1, tzinfo=UTC)


class Unusable(Exception):
    """The record should have given evidence, but lacks a sane time or its usage. Its line counts as skipped."""


def if_sane(at: datetime | None) -> datetime | None:
    """The time, or None if no client could have written it."""
    return at if at and EARLIEST < at < LATEST else None


def sane_time(at: datetime | None) -> datetime:
    if not (sane := if_sane(at)):
        raise Unusable
    return sane


class TeamRules(NamedTuple):
    """The hub's settings that parsing depends on. `zone` reads a time that names no zone of its own."""

    shell: Shell
    zone: tzinfo


class Parser(Protocol):
    """Reads one stretch of one file. The next stretch gets a new parser, which starts from this one's state."""

    @property
    def decoder(self) -> LineDecoder[Any]:
        """Makes records of this file's lines. Each record has a `timestamp`, which is a datetime or None."""

    def add(self, record: Any) -> None:
        """Takes each record once, in the file's order. May raise Unusable."""

    def finish(self) -> str:
        """Adds to the evidence whatever it held back, and returns its state as JSON with no conversation text."""


class Database(Protocol):
    """Shows each session in a client's database as a file of JSON lines, whose path goes on from the database's."""

    def entries(self, path: str) -> Sequence[tuple[str, int, int, float]]:
        """The database itself and its sessions, each as a path, a size, a stamp and the time of its last change."""

    def open(self, path: str) -> BinaryIO:
        """The lines of one entry. Those of the database itself say what could not be understood."""


class Runtime(Protocol):
    """A runtime inherits from this class, and needs to state only what has no default here."""

    # What the rest of Seatmeter knows about the client.
    client: Client
    # Raise it when a release gets more from a line. Files that are still on disk are then read again.
    parser_version: int = 1
    # Whether the client deletes its old transcripts.
    cleans_up: bool = False
    # Where the client's folder usually lies on a machine that is reached over SSH.
    remote_folders: Sequence[str]
    # The environment variable that moves the client's folder, if it has one.
    folder_variable: str = ""
    # Any other variables that `local_folders` reads. `join` passes all of them on to cron.
    other_variables: Sequence[str] = ()
    # Where in the home folder people keep a second profile. It is known by the first of `subfolders`.
    profile_globs: Sequence[str] = ()
    # The parts of the client's folder that hold transcripts.
    subfolders: Sequence[str]
    # Globs for the transcripts that lie outside those.
    loose_files: Sequence[str] = ()
    # A folder whose path ends in one of these is never entered. It holds other things, such as checkouts.
    other_folders: tuple[str, ...] = ()
    # For a client whose files are databases. These are read in place, and so never over SSH.
    database: Database | None = None
    # The names of the client's tools, by kind of step. A `*` stands for any text.
    tools: Mapping[str, Sequence[str]]

    @property
    def name(self) -> str:
        return self.client.name

    def local_folders(self) -> list[Path]:
        """Where the client's folder usually lies on this machine. They need not exist."""
        return [Path(os.path.expanduser(folder)) for folder in self.named_folders() or self.remote_folders]

    def named_folders(self) -> list[str]:
        """What `folder_variable` holds. ccusage's users list several folders there, but a name can hold a comma too."""
        named = os.environ.get(self.folder_variable, "")
        listed = [named] if os.path.isdir(os.path.expanduser(named)) else named.replace(", ", ",").split(",")
        return [folder for folder in listed if folder]

    def other_profiles(self) -> list[Path]:
        """Folders of this client that exist here, but may be private and so are read only if the user lists them."""
        usual = {os.path.realpath(folder) for folder in self.local_folders()}
        found = sorted(path for pattern in self.profile_globs for path in Path.home().glob(pattern))
        return [p for p in found if os.path.isdir(p / self.subfolders[0]) and os.path.realpath(p) not in usual]

    def keeps_days(self, folder: str) -> float:
        """For a client that cleans up: the age at which it deletes the transcripts in this local folder."""
        return 0

    def owns(self, path: str) -> bool:
        """Whether the file is one that this runtime reads."""

    def is_session(self, path: str) -> bool:
        """Whether one of its files is a session's own transcript, and not a subagent's or a side file."""
        return True

    def is_one_record(self, path: str) -> bool:
        """Whether the file is a single JSON value, and not one to a line."""
        return False

    def state_without_names(self, state: str) -> str:
        """A parser's state as it may be stored for a private folder: with no branch, skill, server or pull request."""

    def parser(self, position: ReadPosition, evidence: Evidence, rules: TeamRules) -> Parser:
        """A parser that goes on from `position.state`, which is '' at a file's start, and notes drift there."""


def reading_version(runtime: Runtime, rereadings: int) -> int:
    """It rises with a new parser and with new rules. A reading of a file replaces those of lower versions."""
    return runtime.parser_version + rereadings
