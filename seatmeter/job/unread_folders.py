"""Tells the user of transcripts on this machine that no sync reads, and of the setting that would add them."""

import os

import msgspec

from seatmeter.etl.files import printable
from seatmeter.etl.machines import known_machines
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import holds
from seatmeter.job.origins import folders_of, origin_of, reads_folder
from seatmeter.job.roster import left_out_machines, listed_machines
from seatmeter.job.session import Session


def unread_folders(session: Session) -> list[str]:
    """A note for each such folder. It is not read unasked, since a second profile may be private."""
    origins = {name: origin_of(session.home, m) for name, m in listed_machines(session).items() if not m.push}
    if session.is_hub:
        origins |= left_out_machines(session.home, session.settings.machines, known_machines(session.db))
    local = {name: origin for name, origin in origins.items() if not origin.ssh}
    usual = LocalSource().usual_folders()
    own = next((name for name, origin in local.items() if any(reads_folder(origin, folder) for folder in usual)), None)
    if not own:
        return []
    others = [str(folder) for runtime in RUNTIMES for folder in runtime.other_profiles()]
    subfolders = [name for runtime in RUNTIMES for name in runtime.subfolders]
    notes = []
    for folder in filter(os.path.isdir, [*usual, *others]):
        is_read = any(reads_folder(origin, folder) for origin in local.values())
        if not is_read and any(os.path.isdir(os.path.join(folder, name)) for name in subfolders):
            paths = ", ".join(map(_quoted, [*filter(os.path.isdir, folders_of(local[own])), folder]))
            notes.append(
                f"{_from_home(folder)} holds transcripts that are not read. To count them, put this line under "
                f"[machines.{own if own.replace('-', '_').isidentifier() else _quoted(own)}]: path = [{paths}]"
            )
    return notes


def _from_home(folder: str) -> str:
    home = os.path.expanduser("~")
    return "~" + folder.removeprefix(home) if home != "/" and holds(home, folder) else folder


def _quoted(text: str) -> str:
    return msgspec.json.encode(printable(_from_home(text))).decode()
