"""Finds transcripts on this machine that no sync reads, and tells the user how to add them or to leave them out."""

import glob
import os
import shlex
from typing import NamedTuple

import msgspec

from seatmeter.etl.machines.known import Origin, known_machines
from seatmeter.etl.machines.origins import folders_of, origin_of, reads_folder
from seatmeter.etl.machines.roster import left_out_machines, listed_machines
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.files import printable
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import holds
from seatmeter.installation import Installation
from seatmeter.settings.table import table_header

# A file of this name in a client's folder says that its owner leaves it out on purpose.
_MARKER = "seatmeter-ignore"


class UnreadFolder(NamedTuple):
    """`machine` is the one that reads this user's other folders."""

    machine: str
    path: str
    note: str


def unread_folders(installation: Installation) -> list[UnreadFolder]:
    """Such a folder is not read unasked, since a second profile may be private."""
    local = _local_origins(installation)
    others = [str(folder) for runtime in RUNTIMES for folder in runtime.other_profiles()]
    folders = [*LocalSource().usual_folders(), *others]
    own = next((name for folder in folders for name, origin in local.items() if reads_folder(origin, folder)), None)
    if not own:
        return []
    signs = [pattern for runtime in RUNTIMES for pattern in (*runtime.subfolders, *runtime.loose_files)]
    return [
        UnreadFolder(own, folder, _note(folder, own, local[own]))
        for folder in folders
        if os.path.isdir(folder)
        and not any(reads_folder(origin, folder) for origin in local.values())
        and any(glob.glob(pattern, root_dir=folder) for pattern in signs)
        and not os.path.exists(os.path.join(folder, _MARKER))
    ]


def _local_origins(installation: Installation) -> dict[str, Origin]:
    """One that names no paths also reads the folders that it has read before, so those are filled in."""
    origins = {name: origin_of(installation.home, m) for name, m in listed_machines(installation).items() if not m.push}
    if installation.is_hub:
        origins |= left_out_machines(installation.home, installation.settings.machines, known_machines(installation.db))
    table = "machine" if installation.is_hub else "own_machine"
    before = dict(installation.db.execute(f"select machine, folders from {table}".encode()).fetchall())

    def with_earlier(name: str, origin: Origin) -> Origin:
        paths = [*folders_of(origin), *(state["path"] for state in before.get(name) or ())]
        return origin if origin.paths else Origin(paths=list(dict.fromkeys(paths)))

    return {name: with_earlier(name, origin) for name, origin in origins.items() if not origin.ssh}


def _note(folder: str, machine: str, origin: Origin) -> str:
    paths = ", ".join(map(_quoted, [*filter(os.path.isdir, folders_of(origin)), folder]))
    home, slash, marker = _from_home(os.path.join(folder, _MARKER)).partition("/")
    return (
        f"{_from_home(folder)} holds transcripts that are not read. To leave them out on purpose, run "
        f"`touch {home}{slash}{shlex.quote(marker)}`. To count them, put this line under "
        f"{table_header('machines', machine)}: path = [{paths}]"
    )


def _from_home(folder: str) -> str:
    home = os.path.expanduser("~")
    return "~" + folder.removeprefix(home) if home != "/" and holds(home, folder) else folder


def _quoted(text: str) -> str:
    return msgspec.json.encode(printable(_from_home(text))).decode()
