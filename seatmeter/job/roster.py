"""Decides which machines a sync reads, from the settings and from what the database remembers."""

import os
import socket
from collections.abc import Iterable, Mapping, Sequence

from seatmeter.errors import Misuse
from seatmeter.etl import inbox
from seatmeter.etl.machines import KnownMachine, Member, Origin, enrol, known_machines, rename
from seatmeter.etl.privacy import Privacy, forget_stored_names, take_back_names
from seatmeter.etl.sources.local import LocalSource
from seatmeter.etl.sync import Machine
from seatmeter.job.origins import folders_of, origin_of, reads_folder
from seatmeter.job.session import Session
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings


def hub_roster(session: Session) -> tuple[list[Machine], list[str]]:
    """Brings the machine table up to date. Returns the machines to read in their order, and notes for the user."""
    db, home = session.db, session.home
    listed = listed_machines(session)
    origins = {name: origin_of(home, machine) for name, machine in listed.items() if not machine.push}
    known = known_machines(db)
    notes = []
    for old, new in _renamings(home, listed, origins, known).items():
        rename(db, old, new)
        notes.append(f"{old} is now called {new}, and keeps its history.")
    known = known_machines(db) if notes else known

    members = [Member(name, origins.get(name), m.account, m.login, m.retired) for name, m in listed.items()]
    read = {name: origin for name, origin in origins.items() if not listed[name].retired}
    machines = [_machine(name, origin, listed[name].private) for name, origin in read.items()]
    for name, origin in left_out_machines(home, listed, known).items():
        is_replaced = _is_replaced(origin, known[name].folders, read.values())
        members.append(Member(name, origin, known[name].account, retired=is_replaced))
        if not is_replaced:
            # Which folders were private is no longer known, so all of them are.
            machines.append(_machine(name, origin, ["*"] if origin.has_private_folders else []))
            if name != _own_name(home) or origin != Origin():
                notes.append(f"{name} is not in the settings, but is read until they list it with retired = true.")
    enrol(db, members)
    for name, machine in listed.items():
        forget_stored_names(db, name, Privacy(machine.private))
    # A machine that is new, such as a copy of another's folder, must not take that machine's contexts.
    machines.sort(key=lambda machine: not (machine.name in known and known[machine.name].synced_at))
    return machines, notes


def laptop_roster(session: Session) -> list[Machine]:
    """The machines that this login pushes for. The hub is told of a new name before the first rows that use it."""
    listed = listed_machines(session)
    for name, machine in listed.items():
        if machine.push:
            raise Misuse(f"machines.{name}.push: this key is for the hub's settings. Remove it here.")
    active = {name: machine for name, machine in listed.items() if not machine.retired}
    last_name = _own_name(session.home) if len(listed) == 1 else None
    for name, machine in active.items():
        inbox.claim(session.db, name, machine.renamed_from or last_name)
        take_back_names(session.db, name, Privacy(machine.private))
        if last_name:
            _keep_name(session.home, name)
    return [_machine(name, origin_of(session.home, m), m.private) for name, m in active.items()]


def listed_machines(session: Session) -> dict[str, MachineSettings]:
    """The machines in the settings, or this one where they name none."""
    machines = session.settings.machines
    # Naming a laptop must not stop the hub reading its own transcripts, if it has any.
    only_laptops = all(machine.push for machine in machines.values())
    if not machines or (only_laptops and any(map(os.path.isdir, LocalSource().usual_folders()))):
        return {_own_name(session.home): MachineSettings(), **machines}
    return machines


def left_out_machines(home: Home, listed: Mapping[str, object], known: Mapping[str, KnownMachine]) -> dict[str, Origin]:
    """The machines that the hub has read, and that were dropped from the settings without being retired."""
    origins = {}
    for name, machine in known.items():
        if name in listed or machine.pushes or not machine.synced_at:
            continue
        if machine.origin and not machine.retired:
            origins[name] = machine.origin
        elif not machine.origin and name == _own_name(home):
            # An earlier release retired the hub's own folders without being asked to.
            origins[name] = Origin()
    return origins


def _renamings(
    home: Home, listed: Mapping[str, MachineSettings], origins: Mapping[str, Origin], known: Mapping[str, KnownMachine]
) -> dict[str, str]:
    """Old names and new. A name that has never synced takes over from a left-out machine with the same folders."""
    left_out = left_out_machines(home, listed, known)
    renamings = {}
    for name, machine in listed.items():
        if machine.renamed_from in listed:
            raise Misuse(f"machines.{name}.renamed_from: {machine.renamed_from} is still listed. Remove one of them.")
        if machine.renamed_from and machine.renamed_from in known:
            renamings[machine.renamed_from] = name
        elif name in origins and not machine.retired and not (name in known and known[name].synced_at):
            for old, origin in left_out.items():
                if old not in renamings and _is_replaced(origin, known[old].folders, [origins[name]]):
                    renamings[old] = name
                    break
    return renamings


def _is_replaced(origin: Origin, folders: Sequence[str], others: Iterable[Origin]) -> bool:
    """Whether the others read all the folders in which this machine had transcripts, so that no work drops out."""
    others = [other for other in others if other.ssh == origin.ssh]
    if not folders and not origin.ssh:
        # An earlier release kept no record of the folders, and read only Claude Code's.
        folders = [folder for folder in folders_of(origin) if os.path.isdir(os.path.join(folder, "projects"))]
    return bool(folders) and all(any(reads_folder(other, folder) for other in others) for folder in folders)


def _machine(name: str, origin: Origin, private: Sequence[str]) -> Machine:
    if not origin.ssh:
        return Machine(name, LocalSource(), origin.paths, private)
    from seatmeter.etl.sources.ssh.source import SshSource

    return Machine(name, SshSource(origin.ssh, origin.timeout_seconds), origin.paths, private)


def _own_name(home: Home) -> str:
    """The host's name at the first sync. It is kept, since a laptop's host name changes with the network."""
    kept = home.folder / "machine-name"
    if not kept.exists() or not (name := kept.read_text("utf-8").strip()):
        _keep_name(home, name := socket.gethostname().partition(".")[0])
    return name


def _keep_name(home: Home, name: str) -> None:
    kept = home.folder / "machine-name"
    if not kept.exists() or kept.read_text("utf-8").strip() != name:
        home.make()
        kept.write_text(name + "\n", "utf-8")
