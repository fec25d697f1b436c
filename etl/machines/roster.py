"""Decides which machines a sync reads, from the settings and from what the database remembers."""

import os
import socket
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from msgspec.structs import replace

from seatmeter.db.database import Connection, sql_file
from seatmeter.errors import Misuse
from seatmeter.etl.load.privacy import Privacy, forget_stored_names
from seatmeter.etl.machines.known import KnownMachine, Member, Origin, enrol, known_machines, rename
from seatmeter.etl.machines.origins import folders_of, origin_of, reads_folder
from seatmeter.etl.machines.private_folders import Reader, misspelt_folders, privacy_rules
from seatmeter.etl.machines.sync import Machine
from seatmeter.etl.sources.files import printable
from seatmeter.etl.sources.local import LocalSource
from seatmeter.installation import Installation
from seatmeter.settings.home import Home
from seatmeter.settings.machines import MachineSettings


def hub_roster(installation: Installation) -> tuple[list[Machine], list[str]]:
    """Brings the machine table up to date. Returns the machines to read in their order, and notes for the user."""
    db, home = installation.db, installation.home
    listed = listed_machines(installation)
    origins = {name: origin_of(home, machine) for name, machine in listed.items() if not machine.push}
    known = known_machines(db)
    notes = []
    for old, new in _renamings(home, listed, origins, known).items():
        rename(db, old, new)
        notes.append(f"{old} is now called {new}, and keeps its history.")
    known = known_machines(db) if notes else known

    members = [
        Member(name, origins.get(name), m.account, m.login, m.retired, m.temporary) for name, m in listed.items()
    ]
    read = {name: origin for name, origin in origins.items() if not listed[name].retired}
    readers = {name: Reader(origin, listed[name], listed[name].retired) for name, origin in origins.items()}
    for name, origin in left_out_machines(home, listed, known).items():
        is_replaced = _is_replaced(origin, known[name].folders, read.values())
        members.append(Member(name, origin, known[name].account, retired=is_replaced))
        readers[name] = Reader(origin, MachineSettings(), is_replaced)
        if not is_replaced and (name != own_name(home) or origin != Origin()):
            notes.append(f"{name} is not in the settings, but is read until they list it with retired = true.")
    for name, former in known.items():
        if former.origin and name not in readers and name not in listed:
            readers[name] = Reader(former.origin, MachineSettings(), retired=True)
    rules = privacy_rules(home, readers, partial(has_read, db))
    enrol(db, members)
    for name in readers:
        privacy = Privacy(rules[name])
        notes += forgotten_in_doubt(name, privacy, forget_stored_names(db, name, privacy))
    notes += misspelt_folders(readers)
    if not members and not known:
        notes.append("No agent has a folder here, and no machine has pushed yet. To read a folder, set its `path`.")
    temporary = {member.machine for member in members if member.temporary}
    machines = [
        # Which folders were private on a machine that has left the settings is no longer known, so all of them are.
        to_read(
            name, origin, ["*"] if origin.has_private_folders and name not in listed else rules[name], name in temporary
        )
        for name, (origin, _, retired) in readers.items()
        if not retired
    ]
    # A machine that is new, such as a copy of another's folder, must not take that machine's contexts.
    machines.sort(key=lambda machine: not (machine.name in known and known[machine.name].synced_at))
    return machines, notes


def named_elsewhere(installation: Installation) -> list[str]:
    """Paths cannot show that one folder is a copy of another, or that two SSH names are one host. Sessions can."""
    with_private = [name for name, machine in installation.settings.machines.items() if machine.private]
    pairs = installation.db.execute(sql_file("machines/named_elsewhere"), [with_private]) if with_private else ()
    return [
        f"{named_on} stores the names of sessions that are private on {private_on}. "
        f"To remove them, add their folders to machines.{named_on}.private."
        for private_on, named_on in pairs
    ]


def listed_machines(installation: Installation) -> dict[str, MachineSettings]:
    """The machines in the settings, or this one where they name none."""
    machines, home = installation.settings.machines, installation.home
    if not installation.is_hub:
        return machines or {_temporary_name(installation.db) or own_name(home): MachineSettings()}
    machines = {name: _as_the_hub_sees(name, machine) for name, machine in machines.items()}
    # Naming a laptop must not stop the hub reading its own transcripts. A hub that laptops push to may have none.
    has_own = any(map(os.path.isdir, LocalSource().usual_folders())) or not (machines or home.database_url)
    if has_own and all(machine.push for machine in machines.values()):
        return {own_name(home): MachineSettings(), **machines}
    return machines


def _as_the_hub_sees(name: str, machine: MachineSettings) -> MachineSettings:
    if machine.has_runners and (machine.private or machine.work_repositories):
        raise Misuse(f"machines.{name}: its runners leave out private names themselves. Put that in their settings.")
    return replace(machine, push=True) if machine.has_runners else machine


def _temporary_name(db: Connection) -> str | None:
    """A runner needs no settings. Where its login has only a temporary machine, it takes that one's name."""
    own = db.execute("select machine, temporary from own_machine limit 2").fetchall()
    return own[0].machine if len(own) == 1 and own[0].temporary else None


def left_out_machines(home: Home, listed: Mapping[str, object], known: Mapping[str, KnownMachine]) -> dict[str, Origin]:
    """The machines that the hub has read, and that were dropped from the settings without being retired."""
    origins = {}
    for name, machine in known.items():
        if name in listed or machine.pushes or not machine.synced_at:
            continue
        if machine.origin and not machine.retired:
            origins[name] = machine.origin
        elif not machine.origin and name == own_name(home):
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


def has_read(db: Connection, machine: str, folders: list[str]) -> bool:
    query = "select from transcript_file where machine = %s and path ^@ any(%s) limit 1"
    return bool(db.execute(query, [machine, [printable(folder).rstrip("/") + "/" for folder in folders]]).rowcount)


def forgotten_in_doubt(name: str, privacy: Privacy, folders: Sequence[str]) -> list[str]:
    if not any(map(privacy.is_unknown_worktree, folders)):
        return []
    return [
        f"{name}: some worktrees may be those of a private repository, so their names were removed. "
        f"To keep a work repository's, name it in machines.{name}.work_repositories."
    ]


def to_read(name: str, origin: Origin, private: Sequence[str], is_temporary: bool) -> Machine:
    if not origin.ssh:
        return Machine(name, LocalSource(), origin.paths, private, is_temporary)
    from seatmeter.etl.sources.ssh.source import SshSource

    return Machine(name, SshSource(origin.ssh, origin.timeout_seconds), origin.paths, private, is_temporary)


def own_name(home: Home) -> str:
    """The host's name at the first sync. It is kept, since a laptop's host name changes with the network."""
    kept = home.folder / "machine-name"
    if not kept.exists() or not (name := kept.read_text("utf-8").strip()):
        keep_name(home, name := socket.gethostname().partition(".")[0])
    return name


def keep_name(home: Home, name: str) -> None:
    kept = home.folder / "machine-name"
    if not kept.exists() or kept.read_text("utf-8").strip() != name:
        home.make()
        kept.write_text(name + "\n", "utf-8")
