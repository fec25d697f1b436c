"""A machine's origin says where its transcripts are read from: which folders, and on which host."""

import os

from seatmeter.etl.machines import Origin
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import holds
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings


def reads_folder(origin: Origin, folder: str) -> bool:
    """Whether one of the origin's folders is this one, holds it, or is a part of it such as `projects`."""
    resolve = os.path.normpath if origin.ssh else os.path.realpath
    theirs, ours = [resolve(path) for path in folders_of(origin)], resolve(folder)
    return any(holds(path, ours) or os.path.dirname(path) == ours for path in theirs)


def folders_of(origin: Origin) -> list[str]:
    remote = [folder for runtime in RUNTIMES for folder in runtime.remote_folders]
    return origin.paths or (remote if origin.ssh else LocalSource().usual_folders())


def origin_of(home: Home, machine: MachineSettings) -> Origin:
    paths = machine.paths if machine.ssh else [str(home.path(path)) for path in machine.paths]
    return Origin(machine.ssh, paths, machine.timeout_seconds, bool(machine.private))
