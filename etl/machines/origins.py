"""A machine's origin says where its transcripts are read from: which folders, and on which host."""

import os

from seatmeter.etl.machines.known import Origin
from seatmeter.etl.runtimes.registry import RUNTIMES
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sources.source import holds
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings


def reads_folder(origin: Origin, folder: str) -> bool:
    """Whether one of the origin's folders is this one, holds it, or is a part of it such as `projects`."""
    ours = _resolved(origin, folder)
    return any(holds(path, ours) or os.path.dirname(path) == ours for path in real_folders_of(origin))


def real_folders_of(origin: Origin) -> list[str]:
    return [_resolved(origin, path) for path in folders_of(origin)]


def folders_of(origin: Origin) -> list[str]:
    remote = [folder for runtime in RUNTIMES for folder in runtime.remote_folders]
    return origin.paths or (remote if origin.ssh else LocalSource().usual_folders())


def origin_of(home: Home, machine: MachineSettings) -> Origin:
    paths = machine.paths if machine.ssh else [str(home.path(path)) for path in machine.paths]
    return Origin(machine.ssh, paths, machine.timeout_seconds, bool(machine.private))


def _resolved(origin: Origin, path: str) -> str:
    """Over SSH a relative path starts in the home folder, and links cannot be seen from here."""
    if not origin.ssh:
        return os.path.realpath(path)
    return os.path.normpath(path if path.startswith(("/", "~")) else f"~/{path}")
